// A running match.
#ifndef BREVET_MATCH_HPP
#define BREVET_MATCH_HPP

#include "host.hpp"
#include "setup.hpp"

namespace brevet {

// What a script has ordered. Its arguments last until the match gives its next command.
struct Command : brevet_command {
  // The rest is left unset, since one is made after every event.
  Command() {
    word = 0;
    count = 0;
  }
  CommandId id() const { return CommandId(word); }
  UnitId giver() const { return UnitId(by); }
  // From 0; nil past the end.
  Value arg(size_t index) const { return index < count ? Value(args[index]) : Value(); }
};

// Owns a `brevet_match`. While empty, closed or moved from, it throws BREVET_ERROR_HANDLE.
class Match {
public:
  Match() = default;
  Match(const Setup &setup, Host &host, uint64_t seed) : link_(host.link_) {
    const brevet_host callbacks = host.callbacks();
    match_.reset(get<brevet_match *>(brevet_match_new, setup.raw(), &callbacks, seed));
  }

  brevet_match *raw() const { return match_.get(); }

  // Frees it now. Inside a callback that is refused: this throws, where the destructor could only leak.
  void close() {
    throw_if_failed(brevet_match_free(raw()));
    (void)match_.release();
  }

  // Time, saves and reloads

  void restart(uint64_t seed) { throw_if_failed(brevet_restart(raw(), seed)); }
  void advance() { throw_if_failed(brevet_advance(raw())); }
  uint64_t tick() const { return get<uint64_t>(brevet_tick, raw()); }
  std::string save() { return own(brevet_save).text(); }
  void load(const void *bytes, size_t size) { throw_if_failed(brevet_load(raw(), bytes, size)); }
  void load(const std::string &bytes) { load(bytes.data(), bytes.size()); }
  uint64_t checksum() { return get<uint64_t>(brevet_checksum, raw()); }
  uint64_t fingerprint() { return get<uint64_t>(brevet_fingerprint, raw()); }
  bool is_edited() { return get<bool>(brevet_is_edited, raw()); }
  Owned reload() { return own(brevet_reload); }

  // Houses and units

  HouseId add_house(Text name, Text faction = {}, Value props = {}) {
    return HouseId(get<brevet_house_id>(brevet_add_house, raw(), name, faction, or_null(props)));
  }
  UnitId spawn(Text type_id, HouseId house, uint32_t rank, const Cause &cause) {
    return UnitId(get<brevet_unit_id>(brevet_spawn, raw(), type_id, id(house), rank, &cause));
  }
  void despawn(UnitId unit) { throw_if_failed(brevet_despawn(raw(), id(unit))); }
  void replace(UnitId unit, Text type_id, const Cause &cause) {
    throw_if_failed(brevet_replace(raw(), id(unit), type_id, &cause));
  }
  void set_house(UnitId unit, HouseId house, const Cause &cause) {
    throw_if_failed(brevet_set_house(raw(), id(unit), id(house), &cause));
  }
  void add_xp(UnitId unit, int64_t amount, const Cause &cause) {
    throw_if_failed(brevet_add_xp(raw(), id(unit), amount, &cause));
  }
  void set_rank(UnitId unit, uint32_t rank, const Cause &cause) {
    throw_if_failed(brevet_set_rank(raw(), id(unit), rank, &cause));
  }
  void add_status(UnitId unit, StatusId status, uint32_t ticks, const Cause &cause) {
    throw_if_failed(brevet_add_status(raw(), id(unit), id(status), ticks, &cause));
  }
  void remove_status(UnitId unit, StatusId status, const Cause &cause) {
    throw_if_failed(brevet_remove_status(raw(), id(unit), id(status), &cause));
  }
  bool has_status(UnitId unit, StatusId status) const {
    return get<bool>(brevet_has_status, raw(), id(unit), id(status));
  }
  double stat(UnitId unit, StatId which, double base) const {
    return get<double>(brevet_stat, raw(), id(unit), id(which), base);
  }
  brevet_unit_info get_unit(UnitId unit) const { return get<brevet_unit_info>(brevet_get_unit, raw(), id(unit)); }

  // Events and commands

  // Whether to go on. Scripts may have changed the fields.
  template <size_t N> bool before(EventId event, const Cause &cause, Value (&fields)[N], Text carried = {}) {
    bool proceed = false;
    before(event, cause, fields, N, carried, proceed);
    return proceed;
  }
  // This one sets `proceed` also when it throws BREVET_ERROR_CALLBACK, for a game that plays on after that.
  void before(EventId event, const Cause &cause, Value *fields, size_t count, Text carried, bool &proceed) {
    brevet_value *first = reinterpret_cast<brevet_value *>(fields);
    throw_if_failed(brevet_before(raw(), id(event), &cause, first, count, carried, &proceed));
  }
  void emit(EventId event, const Cause &cause, Values fields, Text carried = {}) {
    throw_if_failed(brevet_emit(raw(), id(event), &cause, fields.raw(), fields.size(), carried));
  }
  bool is_heard(EventId event) { return get<bool>(brevet_is_heard, raw(), id(event)); }
  std::string carry(UnitId unit, EventId event) { return own(brevet_carry, id(unit), id(event)).text(); }
  // False if there are no more.
  bool next_command(Command &command) {
    throw_if_failed(brevet_next_command(raw(), &command));
    return command.word != 0;
  }
  void ignored(Text reason) { throw_if_failed(brevet_ignored(raw(), reason)); }
  void charge(const Cause &cause, uint64_t fuel) { throw_if_failed(brevet_charge(raw(), &cause, fuel)); }
  // Inside `Host::answer`.
  void charge(uint64_t fuel) const { throw_if_failed(brevet_charge(raw(), nullptr, fuel)); }

  // Casts. A caster is a unit or a house, and a target is nil, a unit or `Value::list({x, y})`.

  void cast(Value caster, Text name, Value target, const Cause &cause) {
    throw_if_failed(brevet_cast(raw(), &caster.raw(), name, or_null(target), &cause));
  }
  // Whether it is in range. Any other refusal throws.
  bool check_cast(Value caster, Text name, Value target = {}) {
    return get<bool>(brevet_check_cast, raw(), &caster.raw(), name, or_null(target));
  }
  void interrupt(Value caster, const Cause &cause) { throw_if_failed(brevet_interrupt(raw(), &caster.raw(), &cause)); }
  void autocast(Value caster, bool computer, const Cause &cause) {
    throw_if_failed(brevet_autocast(raw(), &caster.raw(), computer, &cause));
  }

  // Reports and tools

  Owned report(Text name, Values args = {}) { return own(brevet_report, name, args.raw(), args.size()); }
  Owned call(Text name, Values args = {}) { return own(brevet_call, name, args.raw(), args.size()); }
  Owned raise(Text name, Value fields) { return own(brevet_raise, name, &fields.raw()); }
  Owned eval(Text source, UnitId unit = UnitId()) { return own(brevet_eval, source, id(unit)); }
  void trace(bool is_on) { throw_if_failed(brevet_trace(raw(), is_on)); }
  void profile(bool is_on) { throw_if_failed(brevet_profile(raw(), is_on)); }
  void add_dropped(Text kind, Text name, uint32_t holders, Text message) {
    throw_if_failed(brevet_add_dropped(raw(), kind, name, holders, message));
  }
  // Gives the page's address.
  std::string attach(int32_t port = BREVET_USUAL_PORT, bool read_only = false) {
    return own(brevet_attach, port, read_only).text();
  }
  void poll() { throw_if_failed(brevet_poll(raw())); }
  void detach() { throw_if_failed(brevet_detach(raw())); }

private:
  struct Free {
    void operator()(brevet_match *match) const { brevet_match_free(match); }
  };

  template <class Id> static uint32_t id(Id typed) { return static_cast<uint32_t>(typed); }
  static const brevet_value *or_null(const Value &value) { return value.is_nil() ? nullptr : &value.raw(); }

  // These two call a function whose last parameter is its result.
  template <class Result, class Function, class... Args> static Result get(Function function, Args... args) {
    Result result = {};
    throw_if_failed(function(args..., &result));
    return result;
  }
  template <class Function, class... Args> Owned own(Function function, Args... args) {
    Owned result;
    throw_if_failed(function(raw(), args..., result.receive()));
    return result;
  }

  std::shared_ptr<Host::Link> link_;
  std::unique_ptr<brevet_match, Free> match_;
};

} // namespace brevet

#endif
