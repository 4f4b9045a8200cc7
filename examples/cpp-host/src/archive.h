// The format of the save file. One list of fields both writes an object and reads it.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>

class Archive {
public:
  // For writing.
  Archive() = default;
  // For reading.
  explicit Archive(std::string bytes) : Bytes(std::move(bytes)), IsReading(true) {}

  void Raw(void *data, size_t size) {
    if (IsReading) {
      Need(size);
      std::memcpy(data, &Bytes[Position], size);
      Position += size;
    } else {
      Bytes.append(static_cast<const char *>(data), size);
    }
  }

  // Four bytes, the lowest first.
  Archive &operator&(int &number) {
    unsigned char bytes[4];
    for (int place = 0; place < 4; place++) bytes[place] = static_cast<uint32_t>(number) >> 8 * place & 0xFF;
    Raw(bytes, sizeof bytes);
    number = static_cast<int>(bytes[0] | bytes[1] << 8 | bytes[2] << 16 | static_cast<uint32_t>(bytes[3]) << 24);
    return *this;
  }

  Archive &operator&(std::string &text) {
    text.resize(Count(text.size()));
    Raw(&text[0], text.size());
    return *this;
  }

  // Writes how many things follow, or gives the number that was written.
  size_t Count(size_t count) {
    int number = static_cast<int>(count);
    *this &number;
    if (IsReading) Need(static_cast<size_t>(number));
    return static_cast<size_t>(number);
  }

  std::string Bytes;
  const bool IsReading = false;

private:
  void Need(size_t size) const {
    if (size > Bytes.size() - Position) throw std::runtime_error("the save is cut short");
  }

  size_t Position = 0;
};

// FNV-1a.
inline uint32_t Hash(const std::string &bytes) {
  uint32_t hash = 2166136261U;
  for (char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
  return hash;
}
