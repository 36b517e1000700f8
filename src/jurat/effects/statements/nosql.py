"""What commands for MongoDB and Neo4j do."""

import re
from collections.abc import Iterator

from jurat.effects.options import names
from jurat.effects.statements.actions import READ, UNPROVEN, Action

_MONGO_READS = """find findOne count countDocuments estimatedDocumentCount distinct aggregate sort limit skip pretty
    toArray explain stats getIndexes getCollectionNames getCollection getSiblingDB getName version serverStatus status
    print printjson stringify ObjectId ISODate Date itcount size hint projection maxTimeMS getCollectionInfos
    getIndexKeys dataSize storageSize totalSize totalIndexSize isCapped currentOp hello isMaster hostInfo conf
    serverBuildInfo getProfilingStatus getReplicationInfo printReplicationInfo printCollectionStats getBalancerState"""
_MONGO_WRITES = (
    r"(insert|update|replaceOne|create|rename|findOneAnd|findAnd|bulk|save|drop(Search)?Index|dropRole|deleteOne|grant"
    r"|revoke|ensureIndex|reIndex|hideIndex|killOp|fsyncLock|stepDown|reconfig|(re|un)?shardCollection)\w*"
)
_MONGO_DROPS = "drop dropUser dropAllUsers dropAllRoles convertToCapped"
# As a command or as one step of a bulk write.
_DELETES_ALL = r"\b(deleteMany\s*:\s*\{\s*filter|deletes\s*:\s*\[\s*\{\s*q)\s*:\s*\{\s*}"
_BY_RANGE = r"\s*\{\s*(?!expir)[\w']+\s*:\s*\{\s*\$(lte?|gte?|ne|nin|not|exists)\b[^{}]*}\s*}"
_STRINGS_AND_COMMENTS = r"""(?s)'(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)"""


def _bare(source: str) -> str:
    return re.sub(_STRINGS_AND_COMMENTS, lambda match: "" if match[0][0] == "/" else "''", source)


def read_mongo(source: str) -> Iterator[Action]:
    code = _bare(re.sub(r"""\[\s*['"](\w+)['"]\s*]\s*\(""", r".\1(", source))
    code = re.sub(r"\.forEach\(\s*print(json)?\s*\)", "", code)
    # Brackets, templates and assignments could call a method under another name.
    is_plain = not re.search(r"[\])]\s*\(|[`=/\\]|\b(process|global\w*|this|fs|config|delete|snippet|edit)\b", code)
    is_plain = is_plain and not re.search(r"\$(out|merge|function|where)\b", source)
    drop = re.search(r"\bdrop(Database)?['\"]?\s*:", source)
    yield READ if is_plain else UNPROVEN
    if re.search(_DELETES_ALL, code):
        yield Action("destroy-data", "delete all of a collection")
    if out := re.search(r"""\$out['"]?\s*:\s*['"](\w+)""", source):
        is_own = re.search(rf"\.{out[1]}\.aggregate", code)
        yield Action("destroy-data" if is_own else "delete-some", f"replace the collection {out[1]} with $out")
    for match in re.finditer(r"(?<![\w$])([\w$]+)\s*\((?=(\s*(?:\{\s*}|\)))?)", code):
        method, takes_all = match[1], match[2] is not None
        if method == "dropDatabase":
            yield Action("drop-store", "drop a MongoDB database")
        elif method in names(_MONGO_DROPS) or (takes_all and method in ("remove", "deleteMany", "updateMany")):
            yield Action("destroy-data", f"delete or overwrite all of a collection with {method}()")
        elif method in ("deleteMany", "remove"):
            is_bulk = re.match(_BY_RANGE, code[match.end() : match.end() + 200])
            yield Action("destroy-data" if is_bulk else "delete-some", f"delete documents with {method}()")
        elif method == "renameCollection" and re.match(r"\s*''\s*,\s*true", code[match.end() : match.end() + 40]):
            yield Action("destroy-data", "replace a collection with renameCollection()")
        elif method in ("runCommand", "adminCommand") and drop:
            yield Action("drop-store" if drop[1] else "destroy-data", f"drop data with {method}()")
        elif method in ("shutdownServer", "changeUserPassword"):
            yield Action("disrupt", f"cut others off from a database with {method}()")
        elif re.fullmatch(_MONGO_WRITES, method):
            yield Action("write", f"change a database with {method}()")
        elif method not in names(_MONGO_READS):
            yield UNPROVEN


def read_cypher(source: str) -> Iterator[Action]:
    yield UNPROVEN
    for statement in _bare(source).upper().split(";"):
        if re.search(r"\b(DROP|CREATE OR REPLACE) DATABASE\b", statement):
            yield Action("drop-store", "drop a graph database")
        elif re.search(r"\bDELETE\b", statement):
            is_selective = re.search(r"\bWHERE\b|\{\s*\w+\s*:", statement)
            yield Action("delete-some" if is_selective else "destroy-data", "delete nodes of a graph")
