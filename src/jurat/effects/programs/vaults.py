"""Password and secret managers. What they print may be used, but not shown."""

from jurat.effects.call import Handler
from jurat.effects.programs.spec import Tool, Wrapper, table

PROGRAMS: dict[str, Handler] = table(
    Tool(
        "vault bao",
        single_dash=True,
        valued="-address -namespace -mount -format -field -version -versions",
        target="VAULT_ADDR VAULT_NAMESPACE",
        ordinary="read sys/*",
        drops="secrets disable; operator raft snapshot restore",
        destroys="delete; * delete|destroy|revoke; kv metadata delete; auth disable; operator raft remove-peer",
        weakens="audit disable",
        disrupts="operator seal|step-down; namespace lock; secrets|auth move",
        changes="""write|patch; kv put|patch|rollback; policy write; secrets|auth tune; operator rekey|rotate;
            plugin deregister""",
        reveals="""read|unwrap; kv get; print token; token create|lookup; operator init;
            write */secret-id|*/login|*/decrypt/*|*/issue/*|*/creds/*""",
        reads="""status|list|version|path-help; kv|secrets|auth|policy|audit|namespace|plugin list; policy read;
            kv metadata get; token capabilities; operator members|key-status; operator raft list-peers""",
        unproven="-address|-output-curl-string",
    ),
    Tool(
        "op",
        valued="--account --vault --fields --field --format -i --in-file",
        outputs="-o --out-file",
        dry_run="--dry-run",
        destroys="* delete|remove|rm; connect * delete|remove|rm; document edit",
        publishes="item share",
        disrupts="user suspend",
        changes="item edit|move|mv",
        reveals="""read|inject !-o !--out-file; item get --reveal|--otp; item get --format=json; signin --raw;
            item get --fields|--field=*password*|*credential*|*token*|*secret*;
            document get !-o !--out-file; service-account|events-api create; connect token create""",
        reads="whoami; item|vault|account|user|group|document list|ls; vault|account|user|group get",
    ),
    Tool(
        "doppler",
        valued="-p --project -c --config -t --token --format",
        target="DOPPLER_CONFIG",
        outputs="--output",
        destroys="* delete; configs tokens revoke",
        changes="secrets set|upload; configs logs rollback; configs unlock|update",
        reveals="""secrets $ !--only-names; secrets get; secrets substitute !--output; secrets download --no-file;
            secrets upload !--silent; configure get ... token; configs tokens create""",
        reads="secrets $ --only-names; projects|configs|environments|me $; projects|configs|environments get",
        unproven="--api-host",
    ),
    Tool(
        "infisical",
        valued="--env --path --projectId --domain --token --format",
        outputs="--output-file",
        destroys="secrets delete; secrets folders delete; dynamic-secrets lease delete",
        changes="secrets set",
        reveals="""secrets $; secrets get; export !--output-file; login --plain; user get token; token renew;
            service-token create; dynamic-secrets lease create""",
    ),
    Tool(
        "pass gopass passage",
        destroys="rm|remove|delete; insert|generate|mv|cp -f|--force; generate -i|--in-place",
        ordinary="init|git|insert|edit|mv|cp|sync|ls|list|find|search|version|help !-f !--force; -c|--clip",
        reveals="*",
    ),
    Tool(
        "bw bws rbw lpass keepassxc-cli",
        valued="--session --search",
        destroys="delete|rm|remove|purge; * delete",
        publishes="send",
        reveals="get|show|code|unlock; list items; secret get|list; export --raw",
        reads="status",
    ),
    Tool(
        "security",
        valued="-a -s -l -k -c -p",
        destroys="delete-*",
        weakens="add-trusted-cert|authorizationdb",
        reveals="find-*-password -w|-g; dump-keychain -d; export !-o",
        reads="list-keychains|default-keychain $ !-s; find-identity|find-certificate|show-keychain-info",
        unproven="-s|-i",
    ),
    Tool("secret-tool", destroys="clear", reveals="lookup|search"),
    Tool("keyring", destroys="del", reveals="get"),
    Tool(
        "gpg gpg2",
        valued="-r --recipient -u --local-user --homedir --keyserver --keyid-format --passphrase",
        outputs="-o --output",
        dry_run="-n|--dry-run",
        destroys="--delete-secret-key|--delete-secret-keys|--delete-secret-and-public-key|--delete-secret-and-public-keys",
        publishes="--send-key|--send-keys",
        reveals="--export-secret-key|--export-secret-keys|--export-secret-subkeys|-d|--decrypt !-o !--output",
    ),
    Wrapper("sops", "exec-env|exec-file", "--user --filename", own_operands=1, joins=True, selects=True),
    Tool(
        "sops",
        valued="--input-type --output-type --extract --config",
        outputs="--output",
        changes="publish",
        reveals="-d|--decrypt !-i !--in-place !--output; decrypt !-i !--in-place !--output",
    ),
    Tool("chamber", destroys="delete", changes="write|import", reveals="read|env; export !-o; list -e|--expand"),
    Tool("aws-vault", destroys="remove|rm", reveals="export; exec -j|--json", reads="list|ls"),
    Tool("dotenvx", reveals="get|keypair; decrypt --stdout"),
    Tool("docker-credential-osxkeychain docker-credential-desktop docker-credential-pass", reveals="get"),
)
