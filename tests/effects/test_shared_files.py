"""A container or a server can read what is piped, copied or mounted there, so the gate reads it too."""

import json

import pytest
from gate_cases import wrong_verdicts

COMPOSE = """
services:
  mounted:
    working_dir: /srv
    volumes: [".:/srv"]
  built:
    build: .
    env_file: [{path: settings/api.env}]
  stock:
    image: node
volumes:
  pgdata:
"""


@pytest.fixture(autouse=True)
def _stack(busy_project):
    scripts = {"fresh": "prisma migrate reset --force", "check": "rm -rf coverage && vitest run"}
    busy_project.commit(
        {
            "compose.yaml": COMPOSE,
            "package.json": json.dumps({"scripts": scripts}),
            "empty.sql": "TRUNCATE orders;\n",
            "count.sql": "SELECT count(*) FROM orders;\n",
            "tidy.sh": "docker volume prune -f\n",
        }
    )


def test_a_file_that_is_piped_in():
    assert not wrong_verdicts("""
        ask docker compose exec -T db psql shop < empty.sql
        ask cat empty.sql | ssh db1 'sudo -u postgres psql shop'
        ask kubectl exec -i db-0 -- mysql shop < empty.sql
        ask docker exec db psql shop -c "$(cat empty.sql)"
        ask ssh web1 bash -s < tidy.sh
        pass docker compose exec -T db psql shop < count.sql
        pass docker compose exec -T db psql shop_test < empty.sql
    """)


def test_a_file_that_is_copied_first():
    assert not wrong_verdicts("""
        ask docker cp empty.sql db:/tmp/a.sql && docker exec db psql shop -f /tmp/a.sql
        ask docker compose cp empty.sql db:/tmp && docker compose exec db psql shop -f /tmp/empty.sql
        ask kubectl cp empty.sql shop/db-0:/tmp/a.sql && kubectl exec db-0 -- psql -f /tmp/a.sql
        ask scp tidy.sh web1: && ssh web1 sh tidy.sh
        pass scp tidy.sh web1: && ssh web2 sh tidy.sh
        pass docker cp count.sql db:/tmp/a.sql && docker exec db psql shop -f /tmp/a.sql
    """)


def test_a_project_that_is_mounted_or_built_in():
    assert not wrong_verdicts("""
        ask docker compose exec mounted npm run fresh
        ask docker compose run --rm built npm run fresh
        pass docker compose exec stock npm run fresh
        pass docker compose exec mounted npm run check
        pass docker compose exec built npm run check
        ask docker compose exec mounted find /srv -name '*.csv' -delete
        ask docker run --rm -v "$PWD":/w alpine find /w/data -mtime +7 -delete
        ask docker compose exec built find /app/data -name '*.png' -delete
        pass docker compose exec mounted find /srv -name '*.o' -delete
    """)


def test_compose_prints_the_settings_files_of_its_services(busy_project):
    busy_project.write({"settings/api.env": "API_TOKEN=made-up-value\n"})
    assert not wrong_verdicts("""
        ask docker compose config --no-interpolate
        ask docker compose config --environment --no-env-resolution
        pass docker compose config --no-env-resolution
    """)


def test_a_test_stack_with_volumes_of_its_own(busy_project):
    busy_project.write({"compose.test.yml": "volumes:\n  testdata:\n", "compose.e2e.yml": "volumes:\n  pgdata:\n"})
    assert not wrong_verdicts("""
        pass docker compose -f compose.test.yml down -v
        ask docker compose -f compose.e2e.yml down -v
        ask docker compose -f compose.yaml -f compose.test.yml down -v
        ask docker compose -f absent.test.yml down -v
    """)


def test_data_that_is_copied_or_unpacked_over(busy_project):
    busy_project.commit({"site/db/shop.sqlite3": "rows", "site/index.html": "page"})
    assert not wrong_verdicts("""
        ask scp site/db/shop.sqlite3 web1:/srv/shop/
        ask rsync -a site/ web1:/srv/shop/
        ask rsync -a site/ web1:/var/lib/mysql/
        ask docker cp dump.rdb cache:/data/dump.rdb
        ask kubectl cp site/db/shop.sqlite3 web-0:/app/shop.sqlite3
        ask kubectl -n prod cp site/index.html web-0:/app/index.html
        ask ssh db1 'tar xf /tmp/a.tar -C /var/lib/postgresql/16'
        ask docker run --rm -v shop_mysql:/to -v /tmp/saved:/from alpine sh -c 'cd /to && tar xf /from/a.tar'
        ask docker run --rm -v other:/from -v shop_pgdata:/to alpine cp -a /from/. /to/
        ask rsync -a --remove-source-files web1:/srv/exports/ /tmp/exports/
        ask aws s3 mv s3://saved/nightly /tmp/nightly --recursive
        ask gcloud compute scp site/db/shop.sqlite3 web1:/srv/shop/ --zone a
        pass docker run --rm -v shop_pgdata:/to alpine mkdir -p /to
        pass rsync -a --exclude '*.sqlite3' site/ web1:/srv/shop/
        pass scp site/db/shop.sqlite3 web1:/tmp/
        pass scp site/db/shop.sqlite3 web1:
        pass scp site/db/shop.sqlite3 web1:/srv/backups/
        pass scp site/index.html web1:/srv/shop/index.html
        pass ssh web1 'tar xf /tmp/a.tar -C /srv/shop'
        pass docker run --rm -v shop_pgdata:/from -v pgdata_copy:/to alpine cp -a /from/. /to/
        pass docker run --rm -v shop_pgdata:/from -v /tmp/saved:/to alpine tar cf /to/a.tar /from
        pass rsync -a --remove-source-files web1:/tmp/exports/ /tmp/exports/
    """)
