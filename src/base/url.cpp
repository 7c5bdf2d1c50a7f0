#include "base/url.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/text.h"

namespace lauter {

std::string url_encode(std::string_view text) {
  std::string encoded;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_safe = (byte < 128 && std::isalnum(byte) != 0) || std::string_view("-._~").contains(letter);
    encoded += is_safe ? std::string{letter} : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

std::string url_decode(std::string_view text) {
  std::string decoded;
  for (; !text.empty(); text.remove_prefix(1)) {
    auto byte = static_cast<unsigned char>(text.front());
    const std::string_view digits = text.substr(1, 2);
    if (byte == '%' && digits.size() == 2 &&
        std::ranges::all_of(digits, [](unsigned char digit) { return std::isxdigit(digit) != 0; })) {
      std::from_chars(digits.begin(), digits.end(), byte, 16);
      text.remove_prefix(2);
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

bool has_parameter(std::string_view url, std::string_view name) {
  return without_parameter(url, name) != url;
}

std::string with_parameter(std::string_view url, std::string_view name, std::string_view value) {
  url = url.substr(0, url.find('#'));
  return fmt::format("{}{}{}={}", url, url.contains('?') ? '&' : '?', url_encode(name), url_encode(value));
}

std::string without_parameter(std::string_view url, std::string_view name) {
  const std::size_t mark = url.find('?');
  if (mark == std::string_view::npos) return std::string(url);
  std::string kept(url.substr(0, mark));
  for (const std::string_view pair : split(url.substr(mark + 1), '&')) {
    const std::string_view key = pair.substr(0, pair.find('='));
    if (key != name && key != url_encode(name)) kept.append(kept.size() == mark ? "?" : "&").append(pair);
  }
  return kept;
}

std::string shown_url(std::string_view url) {
  std::string shown(url.substr(0, url.find_first_of("?#")));
  const std::size_t scheme = shown.find("://");
  const std::size_t host = scheme == std::string::npos ? 0 : scheme + 3;
  const std::size_t user = shown.rfind('@', shown.find('/', host));
  return user == std::string::npos || user < host ? shown : shown.erase(host, user + 1 - host);
}

}  // namespace lauter
