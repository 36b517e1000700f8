"""The package managers and build tools of programming languages."""

import posixpath
import re
from typing import NamedTuple

from jurat.effects.call import Call, Handler
from jurat.effects.model import inside
from jurat.effects.options import Options
from jurat.effects.programs.spec import Tool, Wrapper, matches, table
from jurat.effects.programs.unknown import describe_unknown


class Launcher(NamedTuple):
    """Subcommands that start the project's own program or task, of which only the words can tell."""

    names: str
    subcommands: str
    valued: str = ""

    def __call__(self, call: Call) -> bool:
        if matches(self.subcommands, Options(call.args, self.valued)):
            describe_unknown(call)
        return False


class Forwarder(NamedTuple):
    """A subcommand that hands its arguments to another program: `program`, or else the one of its own name."""

    names: str
    subcommands: str
    program: str = ""

    def __call__(self, call: Call) -> bool:
        if not call.args or call.args[0] not in self.subcommands.split():
            return False
        call.run([*(self.program or call.args[0]).split(), *call.args[1:]])
        return True


class Sweep(NamedTuple):
    """`pip freeze | xargs pip uninstall` empties whichever environment is active, which may be the user's own."""

    names: str
    removes: str

    def __call__(self, call: Call) -> bool:
        listed = any(not piece.label.lstrip("$").isidentifier() for piece in call.unknowns.pieces(*call.args))
        listed = listed or any(map(call.files.written.get, call.args))
        if listed and matches(self.removes, Options(call.args)) and not _is_in_own_environment(call):
            call.hazard("unknown-target", f"remove every package that another command lists, with `{call.shown}`")
        return False


def _is_in_own_environment(call: Call) -> bool:
    """Whether pip or uv acts on a virtual environment in the project, which installing fills again."""
    if call.name == "gem" or Options(call.args).has("--system --python -p --user"):
        return False
    if "/" in call.argv[0]:
        folder = call.path(f"{posixpath.dirname(call.argv[0])}/..")
    else:
        folder = call.path(call.variable("VIRTUAL_ENV") or (".venv" if call.name == "uv" else "/"))
    project = call.files.repository(call.cwd) or call.cwd
    return inside(folder, project) and call.files.exists(f"{folder}/pyvenv.cfg")


class Toolchain(NamedTuple):
    """`cargo +nightly ...`. It may have to be installed first, so the call is never a read."""

    names: str

    def __call__(self, call: Call) -> bool:
        if not call.args or not call.args[0].startswith("+"):
            return False
        call.run([call.name, *call.args[1:]])
        return True


def _go(call: Call) -> bool | None:
    """`go run example.com/cmd/tool@v1 ...` and `go tool NAME ...` run what `tool ...` does."""
    operands = Options(call.args, "-C -tags -mod -modfile", stop_after=2, single_dash=True).operands
    verb, package, *args = [*operands, "", ""][: max(2, len(operands))]
    if verb == "tool" or (verb == "run" and re.match(r"[\w-]+(\.[\w-]+)+/", package)):
        call.run([re.sub(r"(/v\d+)?(@.*)?$", "", package).rpartition("/")[2] or "go-tool", *args])
        return True
    if verb == "run":
        describe_unknown(call)
    return _GO(call)


LOCAL_REGISTRY = "*://localhost*|*://127.0.0.1*"
_NPM_VALUED = "--prefix -C --dir --cwd --workspace --filter -F --registry --tag --access --otp --loglevel --cache"
_NPM = Tool(
    "npm cnpm",
    valued=f"{_NPM_VALUED} -w",
    dry_run=f"--dry-run; -h; --registry={LOCAL_REGISTRY}",
    destroys="unpublish; token revoke|rm|delete; team destroy|rm; org rm; owner|author rm|remove; access revoke",
    publishes="publish|pub|deprecate|undeprecate; dist-tag|dist-tags add|set|rm|remove; access set|public|restricted",
    weakens="""config|c set strict-ssl=false; config|c set strict-ssl false; set strict-ssl=false; set strict-ssl false;
        profile disable-2fa; owner|author add; access grant""",
    reveals="token create; ... get *_authToken|*_auth|*_password|*npmAuth*",
    reads="""ls|list|ll|la|view|v|info|show|outdated|search|explain|why|root|prefix|whoami|ping|query|help-search;
        pkg get; dist-tag|owner ls; audit $; run|run-script $; version $; fund $; -v $;
        config get registry|prefix|cache""",
    unproven="--logs-dir|--cache|--userconfig|--globalconfig|--timing|--git|--registry; view|v|info|show *:*",
)
_PIP = Tool(
    "pip",
    valued="--python -i --index-url --cache-dir --log --proxy -r",
    destroys="uninstall --break-system-packages",
    weakens="config set *trusted-host",
    reads="list|show|freeze|check|inspect|help; index versions; cache dir|info|list; -V $",
    unproven="--python|--log|--log-file|--local-log|--cache-dir|-r|--requirement|-i|--index-url|--extra-index-url",
)
_GO = Tool(
    "go",
    valued="-C",
    single_dash=True,
    weakens="env -w GOSUMDB=off|GOINSECURE=*|GOFLAGS=-insecure",
    reads="version $; env|help|doc|list; mod graph|why",
    unproven="-w|-u|-C|-http|-export|-compiled|-toolexec|-mod|-modfile|-overlay|-reuse; list -n|-x",
)
_CARGO = Tool(
    "cargo",
    valued="-p -Z -C --package --manifest-path --config --color --registry --token --features",
    dry_run="publish|smart-release -n|--dry-run; -h; owner -l|--list",
    destroys="yank !--undo; owner -r|--remove",
    publishes="publish; release|smart-release -x|--execute; workspaces|ws publish !--dry-run",
    weakens="owner -a|--add",
    reads="version|search|info|locate-project|pkgid|read-manifest|verify-project; -V|--list $",
    unproven="--config|-Z|-C|--index",
)
_GRADLE_PUBLISHES = """publish|*:publish|*publishPlugins|*publish*Repository|*publishTo*Central*|*publishToSonatype
    |*publishAndRelease*|*publish*Bundle|*publish*Apk|*uploadArchives|*closeAndRelease*|*artifactoryPublish|jib|*:jib"""

PROGRAMS: dict[str, Handler] = {"go": _go} | table(
    Launcher("npm pnpm yarn bun composer", "run|run-script|*:*", _NPM_VALUED),
    Launcher("make gmake just turbo", "..."),
    Tool("make gmake just turbo", unproven="..."),
    _NPM,
    _NPM._replace(names="pnpm bun", valued=_NPM_VALUED, reads="-v $"),  # more than that may load the project's hooks
    _NPM._replace(
        names="yarn",
        valued=_NPM_VALUED,
        destroys="unpublish; owner remove; team destroy|remove",
        publishes="publish; npm publish; workspace * publish; workspace|workspaces ... npm publish; ... tag add|remove",
        weakens="config set strict-ssl|enableStrictSsl false; owner add",
        reveals="config get *npmAuth*|*_authToken; config --no-redacted",
        unproven="...",  # a project can name its own copy of yarn
    ),
    Tool("deno jsr", dry_run="--dry-run", publishes="publish"),
    Tool("nvm fnm volta rbenv sdk jenv nodenv", reads="ls|list|current|versions $"),
    Tool("corepack n"),
    Tool("pyenv", destroys="uninstall|virtualenv-delete", reads="version|versions|which|root|prefix"),
    Tool("asdf mise rtx", destroys="implode; uninstall -a|--all; plugin remove", dry_run="-n|--dry-run"),
    Tool("rustup", destroys="self uninstall", reads="toolchain list; -V $"),
    Sweep("pip uv gem", "uninstall; pip uninstall"),
    _PIP,
    Tool("uv", "--directory --project -p --python --index --publish-url -t --token --cache-dir",
         dry_run=f"--dry-run; -h; --publish-url={LOCAL_REGISTRY}", publishes="publish", reveals="auth token",
         destroys="pip sync --system; pip uninstall --break-system-packages; tool|python uninstall --all",
         reads="pip list|show|freeze|tree|check; tool list|dir; python dir; cache dir; self version; help; -V $",
         unproven="-p|--python|--cache-dir|--config-file|--directory|--project"),
    Tool("poetry hatch flit pdm rye maturin pixi", "-C --directory -r --repository -u -p", dry_run="--dry-run; -h",
         publishes="publish|upload", reveals="config pypi-token.*|http-basic.* $", unproven="..."),
    Tool("twine", dry_run=f"--repository-url={LOCAL_REGISTRY}", valued="--repository-url -r", publishes="upload"),
    Tool("setup.py", publishes="... upload|register"),
    Tool("pipx", destroys="uninstall-all", reads="list|environment"),
    Tool("conda mamba micromamba", "-n -p --name --prefix", dry_run="-d|--dry-run; -h", plants="init; shell init",
         destroys="""env remove; remove|uninstall -a|--all; remove|uninstall ... python|conda -n|--name=base;
             clean -f|--force-pkgs-dirs""",
         weakens="config ssl_verify false|False|no --set", reads="list|search; env list; info $ !-a|--all|-s|--system",
         unproven="--unsafe-channels"),
    Tool("anaconda", publishes="upload", destroys="remove"),
    Toolchain("cargo"),
    Forwarder("cargo", "sqlx"),
    Launcher("cargo", "run|r|xtask", _CARGO.valued),
    _CARGO,
    Tool("gem", "-v --version --host -k --key", destroys="yank; owner -r|--remove; uninstall $ -a|--all",
         publishes="push", weakens="owner -a|--add", reads="list|search|info|which|contents|outdated|dependency"),
    Tool("bundle bundler", destroys="clean --force", reveals="config $; config list", unproven="...",
         weakens="config ... ssl_verify_mode 0"),
    Tool("composer", reveals="config *oauth*|*token*|http-basic.*|bearer.* $", unproven="...",
         weakens="config secure-http false; config disable-tls true"),
    Tool("mvn mvnw mvnd", "-D -P -f -s -T -pl -rf", dry_run="-D=dryRun|dryRun=true|maven.deploy.skip=true",
         drops="... flyway:clean|liquibase:dropAll", unproven="...",
         publishes="... deploy|deploy:*|release:perform|release:prepare|site-deploy|jib:build|nexus-staging:release",
         changes="... flyway:migrate|flyway:undo|liquibase:update|liquibase:rollback"),
    Tool("gradle gradlew", "-x -p -P -D --exclude-task --tests", dry_run="-m|--dry-run; help|tasks",
         drops="... *flywayClean|dropAll|*:dropAll", publishes="... " + "".join(_GRADLE_PUBLISHES.split()),
         changes="... *flywayMigrate|*flywayUndo", unproven="..."),
    Tool("sbt mill lein", publishes="... publish|publishSigned|+publish|+publishSigned|*/publish|ci-release|deploy",
         drops="... flywayClean", unproven="..."),
    Forwarder("dotnet", "ef dotnet-ef", "dotnet-ef"),
    Wrapper("dotnet", "tool run"),
    Forwarder("sail ddev lando spring", "artisan php composer npm yarn drush wp rails rake mysql psql phpunit pest"),
    Forwarder("sail", "down", "docker compose down"),
    Tool("dotnet", destroys="nuget delete; user-secrets clear", publishes="nuget push", reveals="user-secrets list",
         reads="--info|--list-sdks|--list-runtimes $"),
    Tool("nuget", destroys="delete", publishes="push"),
    Tool("dart flutter", dry_run="-n|--dry-run", publishes="pub publish; packages pub publish", unproven="..."),
    Tool("pod", destroys="trunk delete", publishes="trunk push|deprecate; repo push", unproven="..."),
    Tool("swift", dry_run="--dry-run", publishes="package-registry publish"),
    Tool("cabal stack luarocks conan rebar3 gleam elm opam dune-release", dry_run="--dry-run", unproven="...",
         publishes="upload|publish; hex publish", destroys="hex retire|revert; remove -r|--remote; switch remove"),
)  # fmt: skip
