# The everyday commands, in front of CMake. Each first installs the packages that it lacks. See docs/building.md.

PREFIX ?= /usr/local
BUILD ?= build
WORLD ?= island
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
export CTEST_PARALLEL_LEVEL := $(JOBS)

.PHONY: all demo viewer view page serve mpi web test lint check ports bench install package amalgamation clean
.NOTPARALLEL:

all:
	@scripts/packages.sh build
	@scripts/build.sh $(BUILD) -DESKER_TESTS=OFF -DESKER_BENCH=OFF

demo: all
	@scripts/demo.sh $(BUILD)/bin/esker

viewer:
	@scripts/packages.sh build view
	@ESKER_TARGETS="esker-cli esker-view" scripts/build.sh $(BUILD) -DESKER_VIEWER=ON

view: viewer
	@$(BUILD)/bin/esker view $(WORLD) $(ARGS)

page:
	@scripts/packages.sh page
	@scripts/fetch_maplibre.sh $(BUILD)

serve: all page
	@$(BUILD)/bin/esker serve $(WORLD) $(ARGS)

mpi:
	@scripts/packages.sh build mpi
	@ESKER_TARGETS="esker-cli esker-mpi" scripts/build.sh $(BUILD) -DESKER_MPI=ON

web:
	@scripts/packages.sh web
	@scripts/build_web.sh $(BUILD)

test:
	@scripts/packages.sh build test
	@scripts/build.sh $(BUILD) -DESKER_TESTS=ON -DESKER_BENCH=OFF
	@cd $(BUILD) && ctest --output-on-failure --no-tests=error --label-exclude check

lint:
	@scripts/packages.sh build view mpi test bench lint
	@scripts/lint.sh $(BUILD) $(ONLY)

check:
	@scripts/packages.sh build view screen mpi test bench check
	@scripts/check.sh $(BUILD) $(ONLY)

ports:
	@scripts/packages.sh build test ports
	@scripts/ports.sh $(BUILD) $(ONLY)

# The build talks on standard error, so that `make bench ARGS=--json` prints JSON alone.
bench:
	@scripts/packages.sh build view screen mpi bench peers
	@scripts/build.sh $(BUILD) -DESKER_TESTS=OFF -DESKER_BENCH=ON -DESKER_VIEWER=ON -DESKER_MPI=ON >&2
	@$(BUILD)/bin/esker-bench $(ARGS)

install: all
	@cmake --install $(BUILD) --prefix "$(PREFIX:~/%=$(HOME)/%)"

package: all
	@scripts/packages.sh package
	@cd $(BUILD) && cpack

amalgamation:
	@scripts/packages.sh build amalgamation
	@cmake -S . -B $(BUILD)/presets -DESKER_PROGRAMS=OFF >/dev/null
	@scripts/amalgamate.py $(BUILD)/presets/generated $(BUILD)/amalgamation

clean:
	rm -rf $(BUILD) out
