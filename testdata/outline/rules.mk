CC ?= gcc
export FLAGS := -O2 \
  -Wall
include common.mk

define banner
not: a rule
endef

# Builds the server.
.PHONY: all
all: server $(OBJECTS:.c=.o)
	$(CC) -o server
ifdef STRIP
	strip: server
endif

%.o: %.c ## Compiles one file.
	X=1 $(CC) $<

$(info a: b)
