"""Programs whose job is to publish a release."""

from jurat.effects.call import Handler
from jurat.effects.programs.packages import LOCAL_REGISTRY
from jurat.effects.programs.spec import Tool, Wrapper, table

PROGRAMS: dict[str, Handler] = table(
    Tool("semantic-release", dry_run="-d|--dry-run|--noop|--print|--print-tag|-h; version --no-push",
         publishes="$; publish|version"),
    Tool("release-it", dry_run="-d|--dry-run|--release-version|--changelog|-h|-v", publishes="..."),
    Tool("np", dry_run="--preview|--dry-run|--no-publish", publishes="..."),
    Tool("changeset changesets", dry_run="--dry-run", publishes="publish"),
    Tool("lerna", "--registry", dry_run=f"--registry={LOCAL_REGISTRY}",
         publishes="publish; version !--no-push !--no-git-tag-version"),
    Tool("nx", dry_run="-d|--dry-run|--dryRun|--skip-publish",
         publishes="release $; release publish|major|minor|patch|pre*|*.*.*"),
    Tool("rush beachball auto clean-publish", dry_run="--dry-run", publishes="publish|shipit|release|canary"),
    Tool("goreleaser", "-f --config --skip", dry_run="--snapshot|--skip-publish|-h|-v; --skip=*publish*",
         publishes="$; release|r|publish|continue|announce"),
    Tool("jreleaser release-plz release-please", dry_run="--dry-run",
         publishes="release|full-release|deploy|publish|upload|github-release"),
    Tool("vsce ovsx", "-p --pat", publishes="publish", destroys="unpublish|delete-publisher"),
    Tool("web-ext chrome-webstore-upload tfx", publishes="sign|publish|upload; extension publish"),
    Tool("electron-builder", "-p --publish", publishes="-p|--publish=always|onTag*"),
    Tool("electron-forge buf wally mcp-publisher", dry_run="--dry-run", publishes="publish|push"),
    Wrapper("eas eas-cli", "env:exec", own_operands=1, joins=True, selects=True),
    Tool("eas eas-cli", "-p --platform -e --profile --branch --channel --environment", labels="-m --message",
         dry_run="--dry-run", ordinary="update --branch|--channel=preview|preview-*|dev|development|staging|pr-*",
         destroys="*:delete", spends="billing:subscribe",
         publishes="""submit|update|update:republish|update:roll*|update:revert-*|metadata:push;
             deploy|deploy:alias --prod|--production; build -s|--auto-submit|--auto-submit-with-profile""",
         changes="channel:edit|channel:rollout|channel:pause|channel:unprotect|env:create|env:set|env:update|env:push",
         reveals="env:list --include-sensitive|--include-file-content", reads="whoami|account:view"),
    Tool("fastlane", destroys="match nuke; match_nuke", unproven="...",
         ordinary="action|actions; deliver|supply init|download_*; pilot list|builds|find",
         publishes="""... deliver|supply|pilot|appstore|testflight|upload_to_*;
             ... release|deploy|beta|publish|promote|release_*|deploy_*|promote_*"""),
    Tool("gh-pages", dry_run="-n|--no-push", publishes="..."),
    Tool("mike", publishes="-p|--push"),
    Tool("snapcraft charmcraft butler", publishes="upload|push|release|promote"),
    Tool("dput cpan-upload", dry_run="-s|--simulate|--dry-run", publishes="*"),
)  # fmt: skip
