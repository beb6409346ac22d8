#include "ops/io/safetensors_header.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <string_view>
#include <utility>

#include "curium/error.hpp"
#include "ops/io/parsing.hpp"
#include "support/integers.hpp"
#include "support/joined.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

using Json = nlohmann::json;

constexpr std::string_view metadata_key = "__metadata__";
constexpr int length_bytes = 8;

/// Takes the parser's events. It builds no tree, so nesting costs no stack, and it sees keys that are repeated.
class HeaderBuilder final : public Json::json_sax_t {
 public:
  SafetensorsHeader take() { return std::move(header_); }

  bool start_object(std::size_t /*size*/) override {
    if (place_ == Place::Entry) missing_ = {"dtype", "shape", "data_offsets"};
    return enter(place_ == Place::Root || place_ == Place::Entry || place_ == Place::Metadata);
  }

  bool start_array(std::size_t /*size*/) override {
    numbers_ = {};
    return enter(depth_ == 2 && is_in_list());
  }

  bool key(std::string& key) override {
    if (depth_ == 1) {
      start_member(key);
    } else if (depth_ == 2) {
      start_field(key);
    }
    return true;
  }

  bool end_array() override {
    if (place_ == Place::Shape) entry().shape = numbers_;
    if (place_ == Place::Offsets) {
      expect(numbers_.size() == 2);
      entry().begin = numbers_[0];
      entry().end = numbers_[1];
    }
    --depth_;
    return true;
  }

  bool end_object() override {
    if (--depth_ == 1 && !missing_.empty())
      fail<FileError>("its header has no {} for {}", *missing_.begin(), quoted_name(entry().name));
    return true;
  }

  bool string(std::string& text) override {
    if (place_ == Place::Type) {
      entry().type = std::move(text);
    } else if (place_ == Place::MetadataValue) {
      header_.metadata[field_] = without_null(text);
    } else {
      expect(false);
    }
    return true;
  }

  bool number_unsigned(std::uint64_t number) override {
    if (place_ == Place::Unknown) return true;
    expect(depth_ == 3 && is_in_list() && std::in_range<std::int64_t>(number) && numbers_.size() < max_rank);
    numbers_.push_back(static_cast<std::int64_t>(number));
    return true;
  }

  bool null() override { return expect(place_ == Place::Metadata); }  // as MLX writes for none
  bool boolean(bool /*value*/) override { return expect(false); }
  bool number_integer(std::int64_t /*negative*/) override { return expect(false); }
  bool number_float(double /*number*/, const std::string& /*text*/) override { return expect(false); }
  bool binary(Json::binary_t& /*bytes*/) override { return expect(false); }

  bool parse_error(std::size_t position, const std::string& token, const Json::exception& /*error*/) override {
    fail<FileError>(R"(its header is not valid JSON, at byte {}, in "{}")", position, excerpt(token));
  }

 private:
  /// What the next value is, or is part of. Fields that the format does not define are Unknown, and are skipped.
  enum class Place : std::uint8_t { Root, Metadata, MetadataValue, Entry, Type, Shape, Offsets, Unknown };

  static std::string without_null(std::string text) {
    if (text.find('\0') != std::string::npos) fail<FileError>("{} has a null character", quoted_name(text));
    return text;
  }

  SafetensorsEntry& entry() { return header_.entries.back(); }
  bool is_in_list() const { return place_ == Place::Shape || place_ == Place::Offsets; }

  bool enter(bool is_expected) {
    ++depth_;
    return expect(is_expected);
  }

  void start_member(const std::string& name) {
    place_ = name == metadata_key ? Place::Metadata : Place::Entry;
    if (place_ == Place::Entry) {
      header_.entries.emplace_back().name = without_null(name);
    } else if (std::exchange(has_metadata_, true)) {
      fail<FileError>("its header has {} twice", metadata_key);
    }
  }

  void start_field(const std::string& name) {
    field_ = name;
    if (place_ == Place::Metadata || place_ == Place::MetadataValue) {
      place_ = Place::MetadataValue;
      if (header_.metadata.contains(without_null(name)))
        fail<FileError>("its metadata has {} twice", quoted_name(name));
      return;
    }
    place_ = Place::Unknown;
    if (name == "dtype") place_ = Place::Type;
    if (name == "shape") place_ = Place::Shape;
    if (name == "data_offsets") place_ = Place::Offsets;
    if (place_ != Place::Unknown && missing_.erase(name) == 0)
      fail<FileError>("its header has {} twice for {}", name, quoted_name(entry().name));
  }

  bool expect(bool is_expected) {
    if (!is_expected && place_ != Place::Unknown) fail<FileError>("its header is damaged: {}", rule());
    return true;
  }

  std::string rule() {
    if (place_ == Place::Root) return "it must be a JSON object";
    if (place_ == Place::Metadata) return message("{} must be an object", metadata_key);
    if (place_ == Place::MetadataValue) return message("the metadata's {} must be a string", quoted_name(field_));
    const std::string name = quoted_name(entry().name);
    if (place_ == Place::Entry) return message("{} must be an object", name);
    if (place_ == Place::Type) return message("the dtype of {} must be a string", name);
    const std::string count = place_ == Place::Shape ? message("at most {}", max_rank) : "2";
    return message("the {} of {} must be a list of {} integers from 0 to 2^63 - 1", field_, name, count);
  }

  SafetensorsHeader header_;
  Place place_ = Place::Root;
  std::int64_t depth_ = 0;  ///< open objects and lists
  bool has_metadata_ = false;
  std::string field_;
  std::set<std::string_view> missing_;  ///< of the entry's fields
  Dims numbers_;
};

std::string json_string(const std::string& text) { return Json(text).dump(); }

/// A Json object would allocate in its destructor, and so end a process that is out of memory.
std::string json_object(const std::map<std::string, std::string>& texts) {
  const auto member = [](const auto& pair) { return json_string(pair.first) + ':' + json_string(pair.second); };
  return '{' + joined(texts, ",", member) + '}';
}

}  // namespace

SafetensorsHeader read_safetensors_header(Input& file) {
  const std::uint64_t length = read_little_endian(file, length_bytes);
  if (length > max_safetensors_header_bytes) {
    fail<FileError>("it is not a .safetensors file, or is damaged: its header claims {} bytes; the limit is {}", length,
                    max_safetensors_header_bytes);
  }
  HeaderBuilder builder;
  Json::sax_parse(read_header_text(file, length), &builder);
  return builder.take();
}

std::string format_safetensors_header(const SafetensorsHeader& header) {
  std::vector<std::string> members;
  if (!header.metadata.empty()) members.push_back(message(R"("{}":{})", metadata_key, json_object(header.metadata)));
  for (const auto& [name, type, shape, begin, end] : header.entries) {
    if (name == metadata_key) fail<ArgumentError>("save: in .safetensors no array can be named {}", metadata_key);
    members.push_back(message(R"({}:{{"dtype":{},"shape":{},"data_offsets":[{},{}]}})", json_string(name),
                              json_string(type), shape, begin, end));
  }
  std::string text = '{' + joined(members, ",") + '}';
  text.resize(round_up(std::ssize(text), length_bytes), ' ');
  if (text.size() > max_safetensors_header_bytes)
    fail<FileError>("its header would take {} bytes; the limit is {}", text.size(), max_safetensors_header_bytes);
  return little_endian(text.size(), length_bytes) + text;
}

bool is_utf8(const std::string& text) {
  try {
    json_string(text);
    return true;
  } catch (const Json::type_error&) {
    return false;
  }
}

}  // namespace curium::detail
