# The two WebAssembly modules. build.sh runs this from the top of the sources, and sets WORK and
# VERSION.

all: $(WORK)/gnuplot.js $(WORK)/ballref.js
.DELETE_ON_ERROR:

# emcc takes longer to start than most of these 700 files take to compile.
WASM_CC := $(shell emcc -v 2>&1 | sed -n 's/^InstalledDir: //p')/clang$(shell \
	em-config CLANG_ADD_VERSION | sed -n 's/^[0-9]/-&/p') $(shell emcc --cflags)

include src/web/wasm/libraries.mk

# src/web/wasm/system.c stands in for the file that starts gnuplot.
PROGRAM_SOURCES := $(filter-out src/output/gnuplot.c,$(sort $(shell find src -name '*.c')))
PROGRAM_OBJECTS = $(PROGRAM_SOURCES:%.c=$(WORK)/objects/%.o)

$(WORK)/objects/src/%.o: src/%.c | $(INCLUDE)/config.h
	mkdir -p $(@D)
	$(WASM_CC) -std=c11 -O2 -fno-math-errno -MMD -MP -Isrc -I$(INCLUDE) -D_XOPEN_SOURCE=700 \
		-DPKGDATADIR='""' -DPACKAGE_VERSION='"$(VERSION)"' -c $< -o $@
-include $(PROGRAM_OBJECTS:.o=.d)

# Each run gets a new instance, made at once from the compiled module. The stack is Linux's 8 MB.
LINK = emcc -O1 -sMODULARIZE -sWASM_ASYNC_COMPILATION=0 -sINVOKE_RUN=0 -sEXIT_RUNTIME \
	-sALLOW_MEMORY_GROWTH -sTOTAL_STACK=8MB -sDYNAMIC_EXECUTION=0 -sWASM_BIGINT \
	-sNODEJS_CATCH_EXIT=0 -sNODEJS_CATCH_REJECTION=0 -sEXPORTED_RUNTIME_METHODS=callMain,ENV,FS
WRAPPED = access clock_gettime dup2 umask pthread_create pthread_join

$(WORK)/ballref.js: src/web/wasm/system.js $(PROGRAM_OBJECTS) $(WORK)/libraries.a
	$(LINK) $(WRAPPED:%=-Wl,--wrap=%) -lnodefs.js --js-library $^ -o $@

$(WORK)/gnuplot.js: $(GNUPLOT_OBJECTS)
	$(LINK) $^ -o $@
