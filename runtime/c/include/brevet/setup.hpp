// What a match is made from.
#ifndef BREVET_SETUP_HPP
#define BREVET_SETUP_HPP

#include "value.hpp"

#include <map>
#include <memory>

namespace brevet {

inline const char *version() { return brevet_version(); }

// Owns a `brevet_setup`. Once moved from, it throws BREVET_ERROR_HANDLE.
class Setup {
public:
  explicit Setup(Text game_toml) {
    brevet_setup *made = nullptr;
    throw_if_failed(brevet_setup_new(game_toml, &made));
    setup_.reset(made);
  }

  brevet_setup *raw() const { return setup_.get(); }

  EventId event(Text name) const { return EventId(word(BREVET_EVENT, name)); }
  QueryId query(Text name) const { return QueryId(word(BREVET_QUERY, name)); }
  CommandId command(Text name) const { return CommandId(word(BREVET_COMMAND, name)); }
  StatId stat(Text name) const { return StatId(word(BREVET_STAT, name)); }
  StatusId status(Text name) const { return StatusId(word(BREVET_STATUS, name)); }

  std::string describe() const {
    Owned game_toml;
    throw_if_failed(brevet_setup_describe(raw(), game_toml.receive()));
    return game_toml.text();
  }

  void add_pack(Text pack) { throw_if_failed(brevet_setup_add_pack(raw(), pack)); }
  void add_folder(Text folder) { throw_if_failed(brevet_setup_add_folder(raw(), folder)); }

  // The bytes of each file, by its path inside the pack.
  void build_in(const std::map<std::string, std::string> &files) {
    std::vector<brevet_file> list;
    list.reserve(files.size());
    for (const auto &file : files) list.push_back({Text(file.first), file.second.data(), file.second.size()});
    throw_if_failed(brevet_setup_build_in(raw(), list.data(), list.size()));
  }

  void set(Text key, Text value) { throw_if_failed(brevet_setup_set(raw(), key, value)); }
  void without(Text name) { throw_if_failed(brevet_setup_without(raw(), name)); }
  void limit(Text name, uint64_t value) { throw_if_failed(brevet_setup_limit(raw(), name, value)); }
  void add_page_file(Text name, Text contents) { throw_if_failed(brevet_setup_add_page_file(raw(), name, contents)); }

private:
  struct Free {
    void operator()(brevet_setup *setup) const { brevet_setup_free(setup); }
  };

  brevet_word word(brevet_word_kind kind, Text name) const {
    brevet_word found = 0;
    throw_if_failed(brevet_setup_word(raw(), kind, name, &found));
    return found;
  }

  std::unique_ptr<brevet_setup, Free> setup_;
};

} // namespace brevet

#endif
