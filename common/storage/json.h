// jansson's constructors return null when memory runs out; these turn that into a failed
// allocation.
#pragma once

#include <jansson.h>
#include <stdio.h>

// Each takes over `value` and returns it, borrowed.
json_t *bs_json_set(json_t *object, const char *key, json_t *value);
json_t *bs_json_append(json_t *array, json_t *value);

// As bs_json_set, for a key such as "image_details.code_area.bytes"; makes the objects on the way.
void bs_json_set_nested(json_t *object, const char *dotted_key, json_t *value);

// An integer when `number` is whole.
json_t *bs_json_from_number(double number);

// Each frees `value`. The first is compact; the second is indented and ends the line.
void bs_json_put(FILE *out, json_t *value);
void bs_json_print(FILE *out, json_t *value);
