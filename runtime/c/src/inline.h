static inline brevet_value brevet_nil(void) {
  brevet_value value;
  memset(&value, 0, sizeof value);
  return value;
}

static inline brevet_value brevet_bool(bool flag) {
  brevet_value value = brevet_nil();
  value.kind = BREVET_BOOL;
  value.as.flag = flag;
  return value;
}

static inline brevet_value brevet_number(double number) {
  brevet_value value = brevet_nil();
  value.kind = BREVET_NUMBER;
  value.as.number = number;
  return value;
}

/* Nil for 0. */
static inline brevet_value brevet_unit(brevet_unit_id unit) {
  brevet_value value = brevet_nil();
  value.kind = unit ? BREVET_UNIT : BREVET_NIL;
  value.as.id = unit;
  return value;
}

static inline brevet_value brevet_house(brevet_house_id house) {
  brevet_value value = brevet_nil();
  value.kind = BREVET_HOUSE;
  value.as.id = house;
  return value;
}

/* Nil for null. This and the next three point at what they are given, and copy nothing. */
static inline brevet_value brevet_text(const char *text) {
  brevet_value value = brevet_nil();
  if (text) {
    value.kind = BREVET_TEXT;
    value.count = (uint32_t)strlen(text);
    value.as.text = text;
  }
  return value;
}

static inline brevet_value brevet_type(const char *id) {
  brevet_value value = brevet_text(id);
  value.kind = id ? BREVET_TYPE : BREVET_NIL;
  return value;
}

static inline brevet_value brevet_list(const brevet_value *items, uint32_t count) {
  brevet_value value = brevet_nil();
  value.kind = BREVET_LIST;
  value.count = count;
  value.as.items = items;
  return value;
}

static inline brevet_value brevet_table(const brevet_value *keys_and_values, uint32_t pairs) {
  brevet_value value = brevet_list(keys_and_values, pairs);
  value.kind = BREVET_TABLE;
  return value;
}

/* A table's value under a key, which belongs to the table. Nil if there is none, or if this is no table. */
static inline brevet_value brevet_get(brevet_value table, const char *key) {
  size_t pair;
  for (pair = 0; key && table.kind == BREVET_TABLE && pair < table.count; pair++) {
    const brevet_value *own = &table.as.items[2 * pair];
    if (own->kind == BREVET_TEXT && own->count == strlen(key) && !memcmp(own->as.text, key, own->count)) {
      return own[1];
    }
  }
  return brevet_nil();
}

/* The same chain under another name, as when a hit leads to an "explosion". One that is too long is refused where
 * it is used. */
static inline brevet_cause brevet_cause_then(brevet_cause cause, const char *name) {
  size_t length = name ? strlen(name) : 0;
  memset(cause.name, 0, sizeof cause.name);
  memcpy(cause.name, name ? name : "", length < sizeof cause.name ? length : sizeof cause.name);
  return cause;
}

/* A cause that starts with the game, such as "weapon". */
static inline brevet_cause brevet_cause_of(const char *name) {
  brevet_cause cause;
  memset(&cause, 0, sizeof cause);
  return brevet_cause_then(cause, name);
}
