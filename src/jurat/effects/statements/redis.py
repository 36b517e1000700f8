"""What Redis commands do. One that is not known to leave the server as it is counts as a write."""

import re
from collections.abc import Iterator, Sequence

from jurat.effects.options import names
from jurat.effects.statements.actions import READ, UNPROVEN, Action

_READS = """PING INFO DBSIZE KEYS SCAN TYPE TTL PTTL EXPIRETIME PEXPIRETIME EXISTS DUMP OBJECT GET MGET STRLEN GETRANGE
    GETBIT BITCOUNT BITPOS PFCOUNT HGET HMGET HGETALL HKEYS HVALS HLEN HSTRLEN HEXISTS HSCAN HRANDFIELD HTTL HPTTL LLEN
    LRANGE LINDEX LPOS SCARD SMEMBERS SISMEMBER SMISMEMBER SRANDMEMBER SSCAN SDIFF SINTER SINTERCARD SUNION SORT_RO
    ZCARD ZCOUNT ZLEXCOUNT ZRANGE ZREVRANGE ZRANGEBYSCORE ZREVRANGEBYSCORE ZRANGEBYLEX ZREVRANGEBYLEX ZRANK ZREVRANK
    ZSCORE ZMSCORE ZRANDMEMBER ZSCAN ZDIFF ZINTER ZUNION XLEN XRANGE XREVRANGE XREAD XINFO XPENDING GEOPOS GEODIST
    GEOHASH GEOSEARCH TIME ROLE LASTSAVE SELECT ECHO RANDOMKEY MONITOR COMMAND PUBSUB JSON.GET JSON.MGET JSON.TYPE
    JSON.OBJKEYS JSON.ARRLEN FT.SEARCH FT.INFO FT._LIST TS.GET TS.RANGE TS.INFO BF.EXISTS SUBSTR LCS DIGEST HEXPIRETIME
    HPEXPIRETIME ZINTERCARD ARCOUNT ARGET ARGETRANGE ARGREP ARINFO ARLASTITEMS ARLEN ARMGET ARNEXT AROP ARSCAN"""
_READ_SUBCOMMANDS = (
    r"(CLIENT (LIST|INFO|ID|GETNAME)|MEMORY (USAGE|STATS|DOCTOR)|SLOWLOG (GET|LEN)|LATENCY (LATEST|HISTORY|DOCTOR)"
    r"|CLUSTER (INFO|NODES|SLOTS|SHARDS|MYID|KEYSLOT)|ACL (WHOAMI|USERS|CAT)|(MODULE|FUNCTION) LIST|SCRIPT EXISTS"
    r"|CONFIG GET (MAXMEMORY|APPEND|SAVE|DIR|DBFILENAME|DATABASES|PORT|BIND|TIMEOUT|MAXCLIENTS|NOTIFY)"
    r"[A-Z-]*\*?$)(?!\w)"
)
_LEAVES_DATA_ALONE = (
    r"(AUTH|HELLO|QUIT|EXIT|MULTI|EXEC|DISCARD|(UN)?WATCH|[PS]?SUBSCRIBE|WAIT|READONLY|BGSAVE|SAVE|TOUCH|LOLWUT|\w+_RO"
    r"|\w+ HELP|(CONFIG|ACL|SENTINEL) (GET|LIST|LOG|MASTER|REPLICAS|SENTINELS)\w*|DEBUG OBJECT|FT.AGGREGATE)\b|\W"
)
_DISCARDS = r"(REPLICAOF|SLAVEOF) (?!NO ONE)|CLUSTER RESET|DEBUG RELOAD .*NOSAVE|FT.DROP |FT.DROPINDEX \S+ DD"
_EMPTIES_A_KEY = r"XTRIM \S+ MAXLEN ([=~] )?0|LTRIM \S+ 1 0|ZREMRANGEBY(RANK \S+ 0 -1|SCORE \S+ -INF \+?INF)"
_OPENS = r"CONFIG SET (PROTECTED-MODE NO|REQUIREPASS ?)|ACL SETUSER .*\bNOPASS\b.*"


def read_redis(words: Sequence[str], by_pattern: bool = False) -> Action:
    """`by_pattern`: the keys come from another command, as in `--scan | xargs redis-cli del`."""
    command, line = words[0].upper(), " ".join(words).upper()
    if command == "EVAL":
        return _script(line)
    if command in ("FLUSHALL", "FLUSHDB"):
        return Action("drop-store", f"delete every key with {command}")
    if command in ("DEL", "UNLINK", "DELEX"):
        return Action("destroy-data" if by_pattern else "delete-some", f"delete keys with {command}")
    if re.match(_DISCARDS, line):
        return Action("destroy-data", f"discard a server's data with {command}")
    if re.fullmatch(_EMPTIES_A_KEY, line):
        return Action("delete-some", f"empty a key with {command}")
    if command == "SHUTDOWN":
        return Action("destroy-data" if "NOSAVE" in line else "disrupt", "shut down a Redis server")
    if re.fullmatch(_OPENS, line):
        return Action("weaken-security", "open a Redis server to anyone")
    if re.match(r"CONFIG GET (.*(PASS|AUTH)|['\"]?\*['\"]?$)", line):
        return Action("secret")
    if command in names(_READS) or re.match(_READ_SUBCOMMANDS, line):
        return READ
    return UNPROVEN if re.match(_LEAVES_DATA_ALONE, line) else Action("write", f"change a Redis server with {command}")


def read_redis_lines(text: str) -> Iterator[Action]:
    lines = (line.split() for line in text.splitlines())
    return (read_redis([words[0].strip("'\""), *words[1:]]) for words in lines if words)


def _script(source: str) -> Action:
    if flush := re.search(r"['\"](FLUSH(ALL|DB))", source):
        return read_redis([flush[1]])
    if re.search(r"['\"](DEL|UNLINK)['\"]", source):
        return Action("destroy-data", "delete keys with a script")
    only_reads = names(_READS).issuperset(re.findall(r"CALL\(\s*['\"](\w+)", source))
    return UNPROVEN if only_reads else Action("write", "change a Redis server with a script")
