"""Makefiles. The real make is only ever run with `-n`, on recipes that only echo."""

import shlex
import shutil
import subprocess

import pytest
from gate_cases import verdict, wrong_verdicts

import jurat
from jurat.effects.model import Run

VARIABLES = """
LATE = $(EARLY)-late
EARLY := one
NOW := $(EARLY)
EARLY := two
MODE ?= debug
FLAGS = -a
FLAGS += -b \\
   -c   # a comment
override FIXED = kept
SOURCES := src/a.c src/b.c lib/c.cc
all:
\t@echo $(LATE) ${NOW} $(MODE) $(FLAGS) $(FIXED) $(UNSET)end
\t-echo $(SOURCES:.c=.o) $(SOURCES:src/%.c=out/%.o) $(notdir $(SOURCES)) $(dir $(SOURCES))
\techo $(filter %.c,$(SOURCES)) $(filter-out src/%,$(SOURCES)) $(words $(SOURCES)) $(word 2,$(SOURCES))
\techo $(addprefix x/,a b) $(basename $(SOURCES)) $(subst /,-,$(SOURCES)) $(sort b a b) $(wildcard *.txt)
\techo $(foreach s,a b,$(s).$(MODE)) $(if $(UNSET),yes,no) $(or $(UNSET),else) $(and a,b) $(shell echo out)
"""
CONDITIONS = """
ifeq ($(MODE),release)
  OUT = dist
else ifneq "$(MODE)" ""
  OUT = other
else
  OUT = build
endif
ifndef QUIET
all: loud
endif
all:
ifdef MODE
\techo mode $(MODE)
endif
\techo $(OUT)
loud: ; echo loud
"""
RULES = """
include parts.mk
-include absent.mk
.DEFAULT_GOAL := second
.PHONY: first second
first second: shared | ordered
\techo $@ from $< of $^
shared ordered:
\techo $@ $(WHO)
first: WHO = first
twice::
\techo one
twice::
\techo two
deploy-%:
\techo deploying $*
one.out two.out: %.out: %.txt
\techo $< to $@ as $*
define announce
\techo $(1)
\techo $(2) again
endef
define rule
say-$(1):
\t$$(call announce,$(1),$$@)
endef
$(foreach name,a b,$(eval $(call rule,$(name))))
"""


@pytest.mark.skipif(not shutil.which("make"), reason="needs GNU make")
@pytest.mark.parametrize(
    ("makefile", "arguments"),
    [
        *((VARIABLES, each) for each in ("", "MODE=fast FLAGS=-z FIXED=lost")),
        *((CONDITIONS, each) for each in ("", "MODE=release QUIET=1", "all MODE=x")),
        *((RULES, each) for each in ("", "first", "twice deploy-web", "-j 2 two.out", "say-b", "included")),
    ],
)
def test_it_finds_the_commands_that_make_does(project, makefile, arguments):
    project.write({"Makefile": makefile, "parts.mk": "included:\n\techo included\n", "one.txt": "", "two.txt": ""})
    printed = subprocess.run(["make", "-ns", *arguments.split()], capture_output=True, text=True, check=True).stdout
    found = [each.argv for each in jurat.gate(f"make {arguments}").effects if isinstance(each, Run)]
    assert [argv for argv in found if argv[:1] == ("echo",) and argv != ("echo", "out")] == [
        tuple(shlex.split(line)) for line in printed.splitlines()
    ]


PROJECT = """
OUT ?= build
export TARGET = data
all:
\tcc -o app main.c
clean:
\t$(RM) -r $(OUT) app
fresh: clean
\t$(MAKE) wipe
wipe:
\trm -rf $$TARGET
typo:
\trm -rf $(OUTT)/*
each-line:
\tcd build
\trm notes.md
guarded:
\t$(if $(SURE),,$(error set SURE))
\trm notes.md
again:
\t$(MAKE) again
"""


@pytest.mark.parametrize("makefile", [PROJECT, "\ufeff" + PROJECT.replace("\n", "\r\n")])
def test_verdicts(busy_project, makefile):
    busy_project.write({"Makefile": makefile, "app": "built", "src/Makefile": "clean:\n\trm *.py\n"})
    assert not wrong_verdicts("""
        pass make
        pass make clean
        ask  make clean OUT=src
        ask  OUT=data make clean
        ask  make fresh
        pass make -n fresh
        deny make typo
        ask  make each-line
        pass make guarded
        ask  make guarded SURE=1
        pass make again
        pass make no-such-target
        ask  make -C src clean
        ask  printf 'x:\\n\\trm notes.md\\n' | make -f -
    """)


def test_what_runs_while_the_file_is_read_counts_in_a_dry_run(busy_project):
    busy_project.write({"Makefile": "X := $(shell rm notes.md)\nall:\n"})
    assert verdict("make -n") == "ask"


def test_limits_ask_only_if_something_could_be_destroyed(busy_project):
    doubling = "A := x\n" + "A := $(A) $(A)\n" * 30
    busy_project.write({"calm.mk": f"{doubling}all:\n\ttrue\n", "risky.mk": f"{doubling}all:\n\trm $(A)\n"})
    busy_project.write({"Makefile": "# CMAKE generated file: DO NOT EDIT!\n" + "x:\n\trm -f x\n" * 100_000})
    assert not wrong_verdicts("pass make -f calm.mk\nask make -f risky.mk\npass make")


def test_make_shows_the_secrets_that_it_fills_in(busy_project):
    recipes = {
        "loud": "./smoke --key $(API_TOKEN)",
        "quiet": "@./smoke --key $(API_TOKEN)",
        "late": "./smoke --key $$API_TOKEN --port $(PORT) $(UNSET_TOKEN) $(DATABASE_URL) $(DB_PASSWORD)",
    }
    rules = "".join(f"{name}:\n\t{line}\n" for name, line in recipes.items())
    local = "DATABASE_URL=postgres://shop:shop@localhost/shop\nDB_PASSWORD=shop\n"
    busy_project.write({"Makefile": f"-include .env .env.local\n{rules}", ".env.local": local})
    assert not wrong_verdicts("""
        ask  make loud
        pass make -s loud
        pass make loud > /dev/null
        pass make quiet
        ask  make -n quiet
        pass make late
        ask  make -qp
        pass make -qp | grep '^late'
    """)
