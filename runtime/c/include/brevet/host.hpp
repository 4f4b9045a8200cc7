// What a match asks of the game.
#ifndef BREVET_HOST_HPP
#define BREVET_HOST_HPP

#include "answer.hpp"

namespace brevet {

struct Point {
  double x, y;
};

// The callbacks of `brevet_host`. One may throw: the call that led to it then throws an `Error` with that message and
// BREVET_ERROR_CALLBACK, as it does if the host has been destroyed. Matches that share a host must share a thread.
class Host {
public:
  Host() : link_(std::make_shared<Link>()) { link_->host = this; }
  Host(const Host &) = delete;
  Host &operator=(const Host &) = delete;
  virtual ~Host() { link_->host = nullptr; }

  // `args` is a list: the unit or house that is asked, then the declared arguments.
  virtual Answer answer(QueryId query, Value args) = 0;
  // Calls `Match::next_command` until there are no more.
  virtual void obey() = 0;

  // A number, or nil for the stat's default.
  virtual Value base_stat(UnitId /*unit*/, StatId /*stat*/, const char * /*weapon*/) { return {}; }
  virtual bool allied(HouseId /*a*/, HouseId /*b*/) { return false; }
  // A number of cells, or nil for a straight line.
  virtual Value distance(Point /*from*/, Point /*to*/) { return {}; }
  // These two are empty if nothing is in the way.
  virtual std::string why_not_target(HouseId /*house*/, UnitId /*target*/, bool /*is_sought*/) { return {}; }
  virtual std::string why_not_aim(UnitId /*caster*/) { return {}; }
  virtual void aside(bool /*begins*/) {}
  virtual void use_data(Value /*data*/) {}
  // How the game shows itself on the page, or nil for the usual way.
  virtual Answer look(const std::string & /*name*/, Value /*args*/) { return {}; }

private:
  friend class Match;

  // The library's `user`. Matches share it, so that it outlasts the host.
  struct Link {
    Host *host = nullptr;
    Answer answer;
    std::string why;
  };

  static Host &of(void *user) {
    Host *host = static_cast<Link *>(user)->host;
    if (!host) detail::refuse("the match's host has been destroyed");
    return *host;
  }

  static bool give(const Value &number, double *result) {
    if (!number.is_nil()) *result = number.number();
    return true;
  }

  static bool give(void *user, std::string why, const char **result) {
    std::string &kept = static_cast<Link *>(user)->why = std::move(why);
    if (!kept.empty()) *result = kept.c_str();
    return true;
  }

  // No `try` is needed here: the library catches what a callback throws.
  brevet_host callbacks() const {
    brevet_host host = {};
    host.user = link_.get();
    host.answer = [](void *user, brevet_word query, const brevet_value *args, size_t count, brevet_value *result) {
      Answer given = of(user).answer(QueryId(query), brevet_list(args, static_cast<uint32_t>(count)));
      // In parts, as it was written: a whole copy would stall the processor.
      const brevet_value &raw = given.value().raw();
      result->kind = raw.kind;
      result->count = raw.count;
      result->as = raw.as;
      if (given.has_copies()) static_cast<Link *>(user)->answer = std::move(given);
      return true;
    };
    host.base_stat = [](void *user, brevet_unit_id unit, brevet_word stat, const char *weapon, double *base) {
      return give(of(user).base_stat(UnitId(unit), StatId(stat), weapon), base);
    };
    host.allied = [](void *user, brevet_house_id a, brevet_house_id b, bool *result) {
      *result = of(user).allied(HouseId(a), HouseId(b));
      return true;
    };
    host.distance = [](void *user, const double *from, const double *to, double *cells) {
      return give(of(user).distance({from[0], from[1]}, {to[0], to[1]}), cells);
    };
    host.why_not_target = [](void *user, brevet_house_id house, brevet_unit_id unit, bool is_sought, const char **why) {
      return give(user, of(user).why_not_target(HouseId(house), UnitId(unit), is_sought), why);
    };
    host.why_not_aim = [](void *user, brevet_unit_id caster, const char **why) {
      return give(user, of(user).why_not_aim(UnitId(caster)), why);
    };
    host.aside = [](void *user, bool begins) {
      of(user).aside(begins);
      return true;
    };
    host.use_data = [](void *user, const brevet_value *data) {
      of(user).use_data(*data);
      return true;
    };
    host.obey = [](void *user) {
      of(user).obey();
      return true;
    };
    host.look = [](void *user, const char *name, const brevet_value *args, size_t count, brevet_value *result) {
      Answer given = of(user).look(name, brevet_list(args, static_cast<uint32_t>(count)));
      *result = (static_cast<Link *>(user)->answer = std::move(given)).value().raw();
      return true;
    };
    return host;
  }

  std::shared_ptr<Link> link_;
};

} // namespace brevet

#endif
