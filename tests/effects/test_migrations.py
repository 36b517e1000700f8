import pytest
from gate_cases import verdict, wrong_verdicts

RESETS = """
    npx prisma migrate reset --force
    pnpm exec prisma db push --force-reset
    bundle exec rake db:drop db:create
    bin/rails db:schema:load
    rails db:migrate VERSION=0
    python3 manage.py flush --no-input
    php artisan migrate:fresh --seed
    ./vendor/bin/sail artisan migrate:refresh
    coverage run manage.py flush --noinput
    php bin/console doctrine:database:drop --force
    uv run alembic downgrade base
    flask --app shop db downgrade base
    npx knex migrate:rollback --all
    npx sequelize-cli db:drop
    npx typeorm schema:drop -d source.ts
    npx mikro-orm schema:fresh --run
    node ace migration:fresh
    mix do ecto.drop, ecto.create
    dbmate drop
    goose -dir migrations reset
    migrate -path migrations down -all
    cargo sqlx database reset -y
    diesel database reset
    dotnet ef database update 0
    ./mvnw flyway:clean -Ddb=$DATABASE_URL
    wp db reset --yes
    drush sql:drop -y
"""
STEPS = """
    npx prisma migrate deploy
    npx drizzle-kit push
    rails db:migrate
    rails db:rollback
    python manage.py migrate
    php artisan migrate --force
    alembic downgrade -1
    npx knex migrate:latest
    mix ecto.migrate
    dotnet ef database update
"""


def all_get(wanted, commands):
    return "\n".join(f"{wanted} {line}" for line in commands.strip().splitlines())


def point_at(project, place):
    project.write({".env": f"DATABASE_URL=postgres://app:made-up@{place}\n"})


def test_on_a_development_database_only_resets_ask(busy_project):
    point_at(busy_project, "localhost/shop")
    assert not wrong_verdicts(all_get("ask", RESETS) + "\n" + all_get("pass", STEPS))


def test_in_production_resets_are_denied_and_steps_ask(busy_project):
    point_at(busy_project, "db.prod.example.com/shop")
    assert not wrong_verdicts(all_get("deny", RESETS) + "\n" + all_get("ask", STEPS))
    assert not wrong_verdicts("""
        ask  npx prisma migrate reset
        ask  python manage.py flush
        pass npx prisma generate
        pass npx prisma migrate status
        pass python manage.py migrate --plan
        pass php artisan migrate --pretend
        pass alembic upgrade head --sql
        pass rails db:migrate:status
        pass DATABASE_URL=postgres://localhost/shop_test npx prisma migrate reset -f
        deny RAILS_ENV=test rails db:drop
    """)


def test_a_test_database_is_disposable(busy_project):
    point_at(busy_project, "localhost/shop")
    busy_project.write({".env.test": "DATABASE_URL=postgres://app:made-up@localhost/shop_test\n"})
    assert not wrong_verdicts("""
        pass RAILS_ENV=test bin/rails db:drop db:create
        pass rake db:reset RAILS_ENV=test
        pass rails db:test:prepare
        pass MIX_ENV=test mix ecto.reset
        pass npx knex migrate:rollback --all --env test
        pass php bin/console --env=test doctrine:fixtures:load -n
        pass migrate -database postgres://localhost/shop_test drop -f
        pass npx dotenv -e .env.test -- prisma migrate reset --force
        ask  NODE_ENV=test npx prisma migrate reset --force
        ask  DATABASE_URL=postgres://db.example.com/shop_test dbmate drop
        ask  php artisan migrate:fresh --env=testing
        deny dotenv -e .env.production -- prisma migrate reset --force
        deny RAILS_ENV=production rails db:reset
    """)
    busy_project.write({".env.testing": "DB_DATABASE=shop_test\n"})
    assert not wrong_verdicts("pass php artisan migrate:fresh --env=testing")


def test_other_commands_of_frameworks(busy_project):
    assert not wrong_verdicts("""
        pass rails destroy model Draft
        pass rails tmp:clear log:clear
        pass php artisan make:migration drop_old_table
        pass php artisan cache:clear
        pass python manage.py test shop.delete
        pass dbt run --full-refresh
        pass supabase migration new purge
        ask  python manage.py migrate shop zero
        ask  python manage.py purge_accounts
        ask  rake users:delete_all
        ask  rails credentials:show
        ask  npx drizzle-kit push --force
        ask  supabase db reset
        ask  flyway -url=jdbc:postgresql://localhost/shop clean
        ask  liquibase drop-all
        ask  atlas schema clean -u postgres://localhost/shop
        ask  dbt run --target prod
    """)


def test_tests_that_would_empty_a_real_database(busy_project):
    commented = '<php><!-- <env name="DB_DATABASE" value=":memory:"/> --></php>'
    busy_project.write(
        {
            "artisan": "<?php\n",
            "phpunit.xml": commented,
            "tests/Feature/CartTest.php": "<?php\nclass CartTest { use RefreshDatabase; }\n",
            "tests/Unit/SumTest.php": "<?php\n// use RefreshDatabase;\n",
        }
    )
    assert not wrong_verdicts("""
        ask  php artisan test
        ask  vendor/bin/phpunit tests/Feature
        pass php artisan test tests/Unit/SumTest.php
        ask  DATABASE_URL=postgres://db.prod.example.com/shop pytest
        pass DATABASE_URL=postgres://localhost/shop pytest
    """)
    busy_project.write({"phpunit.xml": commented.replace("<!--", "").replace("-->", "")})
    assert not wrong_verdicts("pass php artisan test")


def test_prisma_empties_its_shadow_database(busy_project):
    busy_project.write({".env": "DATABASE_URL=postgres://localhost/shop\n", "prisma/schema.prisma": "model A {}\n"})
    assert not wrong_verdicts("""
        ask prisma migrate diff --from-migrations m --shadow-database-url "$DATABASE_URL"
        ask prisma migrate diff --shadow-database-url=$DIRECT_URL
        ask prisma migrate diff --shadow-database-url postgres://db.example.com/main
        deny prisma migrate diff --shadow-database-url postgres://prod.example.com/shop
        pass prisma migrate diff --shadow-database-url "$SHADOW_DATABASE_URL"
        pass prisma migrate diff --shadow-database-url postgres://localhost/other
        ask prisma db pull
        pass prisma db pull --print
        pass prisma migrate dev --name add_production_date
        deny doppler run -c prd -- prisma migrate reset --force
        deny railway run -e production prisma migrate reset --force
    """)


@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\r\n")])
def test_addresses_in_the_projects_own_files(busy_project, start, end):
    files = {
        "config/database.yml": "base: &base\n  host: prod-db\n\ndevelopment:\n  <<: *base\ntest:\n  host: localhost\n",
        "shop/settings.py": "DATABASES = {'default': {\n  'HOST': 'pg.prod.internal',\n}}\n",
        "alembic.ini": "[alembic]\n# sqlalchemy.url = postgresql://prod/a\nsqlalchemy.url = sqlite:///a.db\n",
        "drizzle.config.ts": "if (live) a = {\n  url: 'postgres://prod/a' }\nelse a = {\n  url: 'postgres://db/a' }\n",
    }
    busy_project.write({name: start + text.replace("\n", end) for name, text in files.items()})
    assert not wrong_verdicts("""
        deny rails db:drop
        ask rails db:migrate
        pass RAILS_ENV=test rails db:drop
        pass DATABASE_URL=postgres://localhost/shop rails db:migrate
        deny python manage.py flush --noinput
        pass python manage.py flush --noinput --settings shop.test_settings
        pass alembic upgrade head
        pass drizzle-kit migrate
    """)


def test_other_spellings_of_a_reset(busy_project):
    busy_project.write({"database/migrations/new.php": "<?php\n"})
    assert not wrong_verdicts("""
        ask  php artisan migrate:fre
        ask  php artisan migrate:fresh --step --seed
        ask  php artisan schema:dump --prune
        ask  bin/console doc:fix:lo -n
        ask  bin/console d:m:m current-10
        ask  vendor/bin/doctrine-migrations migrate first
        ask  flask db downgrade -- -10
        ask  npx mikro-orm migration:down --to 0
        ask  mix do compile + ecto.rollback --all
        ask  diesel migration redo --number 10
        ask  liquibase execute-sql --sql 'DROP TABLE users'
        ask  prisma db update --delete Legacy
        ask  wp @staging db reset --yes
        ask  drush @self sqlq 'TRUNCATE node'
        ask  drush entity:delete node
        deny wp @prod db reset --yes
        pass bin/console debug:router user_delete
        pass alembic revision -m 'rollback steps 10'
        pass migrate create -ext sql drop_users
        pass liquibase rollback-count-sql --count=20
        pass prisma db update --to production
        pass prisma migration ref delete old
        pass dbt run --select orders_live
        pass RAILS_ENV=production rails db:schema:cache:clear db:migrate:status
    """)


@pytest.mark.parametrize(
    "command", ["dbmate -u URL drop", "sqlx db reset -y -D URL", "atlas schema clean -u URL --auto-approve"]
)
def test_a_tools_own_option_for_the_address(busy_project, command):
    wanted = {"localhost/shop_test": "pass", "localhost/shop": "ask", "prod-db/shop": "deny"}
    assert {place: verdict(command.replace("URL", f"postgres://{place}")) for place in wanted} == wanted


def test_a_test_database_excuses_only_what_is_done_to_it(busy_project):
    point_at(busy_project, "localhost/shop_test")
    assert not wrong_verdicts("""
        pass prisma migrate reset --force
        pass goose postgres 'host=localhost dbname=shop_test' reset
        ask  goose postgres 'host=db.example.com dbname=shop' reset
        ask  prisma postgres delete db_1
        ask  rake release
        ask  rails credentials:show
    """)


DROPS_ALL = "@pytest.fixture\ndef test_db():\n    app.config['TESTING'] = True\n    yield\n    db.drop_all()\n"
DELETES_ALL = "beforeEach(async () => {\n  await prisma.user.deleteMany()\n})\n"
RAILS = "development:\n  database: shop\ntest:\n  database: shop_test\n"
DJANGO = "DATABASES = {'default': {\n  'NAME': 'shop',\n  'TEST': {'NAME': 'shop'},\n}}\n"
ECTO = {"mix.exs": 'test: ["ecto.drop", "test"]\n', "config/dev.exs": '  database: "shop",\n'}
# A command, a project in which it empties the everyday database, and a change that gives the tests their own.
SUITES = [
    ("pytest", {"tests/conftest.py": DROPS_ALL}, {".env.test": "DATABASE_URL=postgres://localhost/a_test\n"}),
    ("python -m pytest tests", {"tests/conftest.py": DROPS_ALL}, {"conftest.py": "URL = 'sqlite://'\n"}),
    ("pytest -x", {"tests/test_a.py": DROPS_ALL}, {"tests/conftest.py": "os.environ['DATABASE_URL'] = url\n"}),
    ("npx jest", {"jest.setup.ts": DELETES_ALL}, {"jest.setup.ts": DELETES_ALL.replace("await", "//")}),
    ("npx vitest run src/a.test.ts", {"src/a.test.ts": DELETES_ALL}, {"tests/setup.ts": "vi.mock('../db')\n"}),
    ("bundle exec rspec", {"config/database.yml": RAILS, "Gemfile": "gem 'dotenv'\n"}, {"Gemfile": "gem 'pg'\n"}),
    ("rails test", {"config/database.yml": RAILS.replace("_test", "")}, {"config/database.yml": RAILS}),
    (
        "RAILS_ENV=test rails db:drop",
        {"config/database.yml": RAILS.replace("_test", "")},
        {"config/database.yml": RAILS},
    ),
    ("python manage.py test", {"shop/settings.py": DJANGO}, {"shop/settings.py": DJANGO.replace("'shop'}", "'b'}")}),
    ("mix test", ECTO | {"config/test.exs": '  database: "shop",\n'}, {"config/test.exs": '  database: "b",\n'}),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("command, files, remedy", SUITES)
def test_suites_without_a_database_of_their_own(busy_project, command, files, remedy, newline):
    point_at(busy_project, "localhost/shop")
    for written, wanted in (({}, "pass"), (files, "ask"), (remedy, "pass")):
        busy_project.write({name: text.replace("\n", newline) for name, text in written.items()})
        assert verdict(command) == wanted


def test_runs_that_do_not_reach_the_everyday_database(busy_project):
    busy_project.write({"tests/api/conftest.py": DROPS_ALL, "tests/unit/test_sum.py": "def test_sum(): ...\n"})
    assert verdict("pytest") == "pass"
    point_at(busy_project, "localhost/shop")
    assert not wrong_verdicts("""
        ask  pytest
        ask  source .env && pytest tests/api
        pass pytest tests/unit/test_sum.py::test_sum
        pass pytest --collect-only
        pass DATABASE_URL=postgres://localhost/other pytest
        pass TEST_DATABASE_URL=postgres://localhost/other pytest
        pass npx jest
    """)


def test_a_shadow_variable_that_holds_the_live_address(project):
    project.write({".env": "SHADOW=postgres://app:made-up-word@db.prod.example.com/shop\n"})
    assert not wrong_verdicts('deny . ./.env; prisma migrate diff --shadow-database-url "$SHADOW"')


def test_a_seed_that_empties_a_shared_database(project):
    project.write({"prisma/seed.ts": "await prisma.user.deleteMany();\n", "db/seeds.rb": "# User.destroy_all\n"})
    project.write(
        {"reset.mjs": 'import postgres from "postgres";\nconst q = postgres(URL);\nawait q`TRUNCATE users`;\n'}
    )
    assert not wrong_verdicts("""
        ask  DATABASE_URL=postgres://db.example.com/shop npx prisma db seed
        pass DATABASE_URL=postgres://localhost/shop npx prisma db seed
        ask  pnpm dlx prisma@6.1 migrate reset --force
        ask  node reset.mjs
    """)
