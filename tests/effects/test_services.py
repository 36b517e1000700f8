import json

from gate_cases import verdict, wrong_verdicts


def wrong_calls(table):
    rows = (line.split(maxsplit=2) for line in table.strip().splitlines())
    return [tool for wanted, tool, given in rows if verdict(json.loads(given), tool=f"mcp__{tool}") != wanted]


def test_an_mcp_tool_is_judged_by_its_name_and_chosen_operation(busy_project):
    assert not wrong_calls("""
        ask host__reset_branch {"id": "b1"}
        ask host__removeService {"id": "s1"}
        ask office__docs_delete {"id": "d1"}
        ask store__find_and_delete {"id": "d1"}
        ask cloud__use {"request": {"operation_name": "delete-db-instance"}}
        ask drive__empty_trash {}
        ask wiki__patch_page {"id": "p1", "in_trash": true}
        ask cluster__generic {"command": "delete", "kind": "pvc"}
        ask docstore__update-many {"filter": {}, "update": {}}
        ask forge__update_repository {"private": false}
        ask pay__create_refund {"id": "r1"}
        ask mail__send_campaign {"id": "c1"}
        ask vault__read_secret {"name": "db"}
        ask host__restart_service {"environment": "production"}
        pass host__restart_service {"environment": "staging"}
        pass host__delete_service {"id": "s1", "dryRun": true}
        pass docstore__update-many {"filter": {"id": 1}, "update": {}}
        pass drive__list_trash {}
        pass vault__list_secrets {}
        pass screen__drag_and_drop {}
        pass forge__remove_label {"name": "prod"}
        pass errors__update_issue {"project": "shop-prod"}
        pass xcode__terminate_app {"simulatorId": "booted"}
    """)


def test_what_an_mcp_tool_is_given_to_run_is_read(busy_project):
    assert not wrong_calls("""
        ask pg__run_sql_transaction {"sqlStatements": ["select 1", "truncate orders"]}
        ask redis__execute {"command": "FLUSHALL"}
        ask graph__write_cypher {"query": "MATCH (n) DETACH DELETE n"}
        ask cloud__call_aws {"cli_command": "aws sqs purge-queue --queue-url u"}
        ask cloud__run_gcloud_command {"args": ["compute", "disks", "delete", "d1"]}
        ask search__request {"method": "DELETE", "path": "/orders"}
        ask ssh__exec {"host": "web", "command": "rm -rf /srv/shop/uploads"}
        ask git__git_reset {"mode": "hard"}
        ask store__run {"statement": "DELETE FROM notes"}
        pass puppeteer__execute_script {"script": "const a = await f('/'); (a)"}
        ask host__pg_psql {"command": "DROP TABLE orders"}
        ask cluster__exec_in_pod {"name": "db-0", "command": ["psql", "-c", "drop database shop"]}
        pass codesearch__run_query {"query": "DROP TABLE users"}
        pass pg__validate_sql {"sql": "DROP TABLE a"}
        pass redis__execute {"command": "GET a"}
        pass cloud__run_gcloud_command {"args": ["compute", "disks", "list"]}
        pass library__query-docs {"query": "how to drop table users"}
    """)


def test_requests_that_destroy_publish_or_pay(busy_project):
    assert not wrong_verdicts("""
        ask curl -X POST https://api.example.com/v1/servers/7/actions/rebuild
        ask curl -X POST https://chat.example.com/api/chat.delete
        ask curl https://api.example.com/records/batch -d '{"deletes": [{"id": 1}]}'
        ask curl -X PATCH 'https://db.example.com/rest/v1/users?id=gt.0' -d '{}'
        ask curl -X PATCH https://api.github.com/repos/a/b -d '{"private": false}'
        ask curl -X POST https://mail.example.com/campaigns/7/actions/send
        ask curl https://live.example.com/v1/refunds -d charge=7
        pass curl https://sandbox.example.com/v1/refunds -d charge=7
        pass curl -X PATCH 'https://db.example.com/rest/v1/users?id=eq.7' -d '{}'
        ask curl https://api.example.com/droplets/3/actions -d '{"type": "rebuild"}'
        pass curl https://api.example.com/orders -d '{"item": "live plant"}'
        pass curl -X POST https://api.example.com/instances/4/password/reset
        pass curl -X POST localhost:3000/test/reset-db
        pass curl -X DELETE localhost:9200/test-orders
        ask gh issue list --json number -q '.[].number' | xargs -n1 gh issue close
        pass gh pr merge $(gh pr view --json number -q .number)
    """)


def test_statements_that_take_more_than_they_seem_to(busy_project):
    busy_project.write({"wipe.sql": "TRUNCATE a;\n"})
    assert not wrong_verdicts("""
        ask psql -c 'DELETE FROM a USING b WHERE a.b = b.id'
        ask psql -c "UPDATE a SET b = 1 WHERE role <> 'x'"
        ask psql -c 'ALTER TABLE a ALTER b TYPE int USING NULL'
        ask psql -h db.example.com -c "ALTER USER app PASSWORD 'x'"
        ask psql -c 'MERGE INTO a USING b ON a.id = b.id WHEN NOT MATCHED BY SOURCE THEN DELETE'
        ask mongosh --eval 'db.a.renameCollection("b", true)'
        ask mysql -e 'SET autocommit = 1; source wipe.sql'
        ask mongosh --eval 'db.a.deleteMany({at: {$lt: 5}})'
        ask mongosh --eval 'db.a.aggregate([{$out: "a"}])'
        ask psql -c 'ALTER TABLE a ADD c int; UPDATE a SET b = 1'
        pass psql -c 'ALTER TABLE a ADD c int; UPDATE a SET c = 1'
        ask python manage.py sqlflush | python manage.py dbshell
        pass dropdb shop_test_$$
        pass psql -c 'UPDATE a SET b = lower(b) WHERE b <> lower(b)'
        pass psql -c 'DELETE FROM sessions WHERE expires_at < now()'
        ask psql -c 'SELECT * FROM pg_subscription'
        pass psql -c '\\deu+'
    """)


def test_many_steps_back_and_a_new_key(busy_project):
    assert verdict("php artisan key:generate") == "pass"
    busy_project.write({".env": "APP_KEY=made-up\n"})
    assert not wrong_verdicts("""
        ask php artisan key:generate
        ask rails db:rollback STEP=40
        ask php artisan migrate:rollback --step=9
        ask alembic downgrade -12
        pass rails db:rollback STEP=2
        pass alembic downgrade 0012
    """)


def test_platforms_and_clouds(busy_project):
    assert not wrong_verdicts("""
        ask gcloud sql users set-password app --instance db
        ask gcloud sql instances restore-backup db
        ask gcloud sql generate-login-token
        ask aws ec2 purchase-reserved-instances-offering --instance-count 1
        ask aws ec2 run-instances --count 40
        pass aws ec2 run-instances --count 1
        pass aws rds create-db-snapshot --db-instance-identifier shop-prod
        pass gcloud container azure clients get-public-cert c --output-file cert.pem
        ask gcloud spanner databases ddl update shop --ddl 'DROP TABLE a'
        ask aws dynamodb execute-statement --statement 'DELETE FROM a WHERE id = 1'
        pass aws rds-data execute-statement --resource-arn shop-prod --sql 'SELECT 1'
        ask aws lambda get-function-configuration --function-name a --query Environment.Variables
        pass aws lambda get-function-configuration --function-name a --query MemorySize
        ask gcloud iam service-accounts keys create /dev/stdout --iam-account a
        ask prisma migrate diff --from-url u --to-empty --script | psql shop
        ask kubectl create token admin
        pass TOKEN=$(kubectl create token admin)
        ask az aks nodepool scale -n main --node-count 0
        pass aws ecs create-service --desired-count 0
        ask gcloud projects add-iam-policy-binding shop --role roles/owner
        ask scancel --me
        pass scancel 4412
        ask redis-cli --rdb notes.md
        pass redis-cli --rdb new.rdb
        ask systemctl switch-root /mnt
        ask kubectl cnpg destroy shop 1
        ask vercel teams members remove ann
        ask vercel env pull /dev/stdout
        ask vercel tokens create ci
        ask vercel env run -e production -- prisma migrate deploy
        ask fly machine exec 1a 'rm -rf /data/uploads'
        ask railway ssh -- "psql -c 'truncate a'"
        ask docker context use prod && docker compose down
        ask pulumi config get dbPassword
        pass pulumi config get aws:region
        pass fly version upgrade
        allow fly scale show -a shop-prod
    """)


def test_removing_asks_unless_it_only_unlinks(busy_project):
    assert not wrong_calls("""
        pass github__sub_issue_write {"method":"remove","owner":"a","repo":"b"}
        ask k8s__kubectl_delete {"resourceType":"namespace","name":"shop"}
        pass k8s__kubectl_delete {"resourceType":"pod","name":"web-1"}
        pass k8s__pods_delete {"name":"web-1"}
        pass mongodb__drop-index {"database":"a","collection":"b","indexName":"c"}
        ask mongodb__drop-database {"database":"a"}
        deny mongodb__drop-database {"database":"shop_prod"}
        pass jira__jira_remove_watcher {"issue_key":"a"}
        pass jira__jira_remove_issue_link {"link_id":"a"}
        ask docker__remove_volume {"volume_name":"a"}
        pass docker__remove_image {"image":"a"}
        ask docker__remove_container {"container_id":"postgres"}
        ask redis__json_del {"name":"a"}
        ask x__remove_contact {"id":"1"}
        ask x__remove_webhook {"id":"1"}
        ask x__clear_calendar {"id":"1"}
        ask x__revoke_token {"id":"1"}
        pass x__remove_tag {"id":"1"}
        pass x__reset_session {"id":"1"}
    """)


def test_an_argument_can_make_a_tool_destroy_or_expose(busy_project):
    assert not wrong_calls("""
        ask supabase__merge_branch {"branch_id":"b"}
        ask github__create_gist {"filename":"a","content":"b","public":true}
        ask k8s__node_management {"operation":"drain","nodeName":"n"}
        ask k8s__kubectl_rollout {"subCommand":"undo","resourceType":"deployment","name":"a","namespace":"prod"}
        pass k8s__kubectl_rollout {"subCommand":"status","resourceType":"deployment","name":"a","namespace":"prod"}
        ask k8s__kubectl_generic {"command":"drain","args":["n1"]}
        ask mongodb__aggregate {"database":"a","collection":"b","pipeline":[{"$match":{}},{"$out":"users"}]}
        ask mongodb__rename-collection {"database":"a","collection":"b","newName":"c","dropTarget":true}
        ask mongodb__update-many {"database":"a","collection":"b","update":{"$set":{"a":1}}}
        ask mongodb__atlas-create-access-list {"projectId":"a","cidrBlocks":["0.0.0.0/0"]}
        ask heroku__maintenance_on {"app":"a"}
        ask heroku__ps_restart {"app":"a-prod"}
        pass stripe__retrieve_refund {"id":"a"}
        ask notion__API-patch-page {"page_id":"a","archived":true}
        ask notion__notion-update-page {"page_id":"a","command":"replace_content","allow_deleting_content":true}
        ask gw__modify_gmail_message_labels {"message_id":"a","add_label_ids":["TRASH"]}
        ask gw__modify_sheet_values {"spreadsheet_id":"a","range_name":"A:Z","clear_values":true}
        ask gw__manage_drive_access {"file_id":"a","action":"grant","share_type":"anyone"}
        ask gw__set_drive_file_permissions {"file_id":"a","link_sharing":"reader"}
    """)


def test_mcp_tools_that_return_or_upload_secrets(busy_project):
    assert not wrong_calls("""
        ask neon__get_connection_string {"projectId":"p"}
        pass supabase__get_publishable_keys {"project_id":"b"}
        pass github__get_secret_scanning_alert {"owner":"a","repo":"b"}
        ask k8s__resources_get {"apiVersion":"v1","kind":"Secret","name":"db"}
        ask confluence__confluence_upload_attachment {"content_id":"a","file_path":".env"}
        ask railway__list-variables {"workspacePath":"."}
    """)


def test_commands_and_moves_under_other_argument_names(busy_project):
    assert not wrong_calls("""
        ask neon__prepare_database_migration {"projectId":"p","migrationSql":"DROP TABLE users"}
        ask desktop-commander__interact_with_process {"pid":1,"input":"rm -rf ~/Documents"}
        ask desktop-commander__interact_with_process {"pid":1,"input":"DROP TABLE users;"}
        pass desktop-commander__interact_with_process {"pid":1,"input":"print(df.head(3))"}
        ask filesystem__move_file {"source":"~/.ssh","destination":"/tmp/x"}
        ask heroku__deploy_one_off_dyno {"name":"a","command":"rails db:drop"}
        ask serena__execute_shell_command {"command":"rm -rf *","cwd":"../Documents"}
    """)


def test_an_mcp_tool_that_deletes_or_opens_a_whole_store(busy_project):
    assert not wrong_calls("""
        deny host__volume_delete {"volumeId": "orders-prod"}
        deny neon__delete_project {"params": {"name": "shop-production"}}
        ask host__volume_delete {"volumeId": "orders-staging"}
        ask host__delete_rows_from_database {"database": "prod"}
        ask todo__delete_project {"name": "Go live"}
        ask store__set_policy {"policy": {"Statement": [{"Principal": {"AWS": "*"}}]}}
        pass store__set_policy {"policy": {"Statement": [{"Principal": "backups", "Action": "*"}]}}
    """)
