#ifndef SPILLWAY_SPILLWAY_H
#define SPILLWAY_SPILLWAY_H

__attribute__((visibility("default"))) const char *spillway_version(void);

#endif
