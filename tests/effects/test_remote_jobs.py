"""Playbooks, manifests and workflows are judged by the data that they would destroy."""

from gate_cases import wrong_verdicts

PLAYBOOK = """
- hosts: app
  vars: {root: /srv/shop, start_over: false}
  roles: [{role: store, tags: [never, store]}]
  tasks:
    - apt: name=telnet state=absent
    - file: {path: /etc/nginx/sites-enabled/default, state: absent}
    - file: {path: "{{ root }}/cache", state: absent}
    - shell: systemctl restart postgresql && echo done > {{ root }}/stamp && cat {{ root }}/.env
    - block:
        - ansible.builtin.file: {path: "{{ root }}/{{ item }}", state: absent}
          loop: [tmp, uploads]
      when: start_over | bool
    - import_tasks: steps/empty.yml
      tags: [never, empty]
"""
JOB = """
kind: ConfigMap
metadata: {{name: unrelated}}
---
kind: Job
metadata:
  name: chore
  namespace: {namespace}
spec:
  template:
    spec:
      volumes: [{{name: files, persistentVolumeClaim: {{claimName: media}}}}]
      containers:
        - name: chore
          command: [sh, -c]
          args: ["{command}"]
          volumeMounts: [{{name: files, mountPath: /mnt}}]
"""
WORKFLOW = """
name: Chores
on:
  workflow_dispatch:
    inputs:
      task: {default: count}
jobs:
  check:
    runs-on: ubuntu-latest
    steps: [{run: npx prisma migrate reset --force}]
  chore:
    runs-on: ubuntu-latest
    env: {URL: "${{ secrets.DATABASE_URL }}"}
    steps:
      - run: rm -rf output && docker compose down -v
      - if: ${{ inputs.task == 'empty' }}
        run: psql "$URL" -f empty.sql
      - if: inputs.task != 'empty'
        run: npx sequelize db:${{ inputs.task }}
"""


def test_a_playbook(busy_project):
    busy_project.commit(
        {
            "ops/site.yml": PLAYBOOK,
            "ops/steps/empty.yml": "- command: psql shop -c 'TRUNCATE orders'\n- import_tasks: empty.yml\n",
            "ops/roles/store/tasks/main.yml": "- community.mysql.mysql_db: name=shop state=absent\n",
            "ops/all.yml": "- import_playbook: site.yml\n",
            "ops/broken.yml": "- hosts: [\n",
        }
    )
    assert not wrong_verdicts("""
        pass ansible-playbook ops/site.yml
        ask ansible-playbook ops/site.yml -e start_over=true
        ask ansible-playbook ops/all.yml -e '{"start_over": true}'
        pass ansible-playbook ops/site.yml -e start_over=true --check
        pass ansible-playbook ops/site.yml -e start_over=true --tags other
        ask ansible-playbook ops/site.yml --tags empty
        ask ansible-playbook ops/site.yml --tags store
        deny ansible-playbook -i production.ini ops/site.yml --tags store
        pass ansible-playbook ops/broken.yml ops/missing.yml
    """)


def test_a_manifest(busy_project):
    busy_project.commit(
        {
            "k8s/migrate.yaml": JOB.format(namespace="dev", command="rm -rf /work/out; alembic upgrade head"),
            "k8s/media.yaml": JOB.format(namespace="dev", command="rm -rf /mnt/*"),
            "k8s/drop.yaml": JOB.format(namespace="production", command="dropdb -h db shop"),
            "claim.yaml": "kind: PersistentVolumeClaim\nmetadata:\n  name: media\n",
            "once.yaml": "kind: Job\nmetadata:\n  name: once\n",
            "live.yaml": "kind: Deployment\nmetadata:\n  name: web\n  namespace: prod\n",
        }
    )
    assert not wrong_verdicts("""
        pass kubectl apply -f k8s/migrate.yaml
        ask kubectl apply -f k8s/media.yaml
        ask cat k8s/media.yaml | kubectl apply -f -
        pass kubectl apply -f k8s/media.yaml --dry-run=server
        deny kubectl apply -f k8s/
        ask kubectl apply -f live.yaml
        ask kubectl create job chore --image=redis -- redis-cli -h cache flushall
        pass kubectl replace --force -f k8s/migrate.yaml
        ask kubectl replace --force -f claim.yaml
        ask kubectl replace --force -f once.yaml -f missing.yaml
        pass kubectl delete -f once.yaml
        ask kubectl delete -f claim.yaml
        deny kubectl --context prod delete -f claim.yaml
    """)


def test_a_workflow_that_is_started_by_hand(busy_project):
    busy_project.commit({".github/workflows/chores.yml": WORKFLOW, "empty.sql": "TRUNCATE orders;\n"})
    assert not wrong_verdicts("""
        pass gh workflow run chores.yml
        pass gh workflow run chores.yml -f task=migrate
        ask gh workflow run chores.yml -f task=drop
        ask gh workflow run Chores --ref main --field task=empty
        pass gh workflow run chores.yml -R other/repo -f task=empty
        pass gh workflow run missing.yml
    """)


def test_aliases_that_multiply_are_refused(busy_project):
    levels = "".join(f"a{level + 1}: &a{level + 1} [*a{level}, *a{level}]\n" for level in range(40))
    busy_project.commit({".github/workflows/huge.yml": f"a0: &a0 x\n{levels}jobs: {{one: {{steps: *a40}}}}\n"})
    assert not wrong_verdicts("ask gh workflow run huge.yml")
