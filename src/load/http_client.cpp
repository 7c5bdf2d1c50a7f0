#include "load/http_client.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "base/text.h"
#include "base/url.h"
#include "load/http_answer.h"

namespace lauter::load {
namespace {

constexpr int most_load_redirects = 10;
constexpr double longest_backoff_s = 30;

bool may_pass(int status) { return status == 408 || status == 429 || (status >= 500 && status != 501); }

bool shows(std::string_view url, std::string_view secret) {
  return url.contains(secret) || url_decode(url).contains(secret) ||
         url_decode(replace_all(url, "+", " ")).contains(secret);
}

}  // namespace

HttpClient::HttpClient(Workspace& work, const HttpSource& source, Placeholders& placeholders)
    : work_(work),
      source_(source),
      placeholders_(placeholders),
      first_url_(placeholders.fill_url(source.url)) {
  if (!to_lower(first_url_).starts_with("http://") && !to_lower(first_url_).starts_with("https://"))
    throw Error("invalid-config",
                fmt::format("the url '{}' starts with neither http:// nor https://", shown_url(first_url_)))
        .at(work.settings.places.of("from.http.url"));
  const auto is_wanted = [&](const Value& value) {
    return placeholders.cursor || !mentions(value, "cursor");
  };
  for (const auto& [name, value] : source.parameters) {
    if (!is_wanted(value)) continue;
    const std::string text = placeholders.fill(value, "from.http.params." + name);
    first_url_ = with_parameter(first_url_, name, text);
    if (holds_secret(value)) secret_parameters_.emplace_back(name, text);
  }
  for (const auto& [name, value] : source.headers) {
    if (!is_wanted(value)) continue;
    const auto& header =
        headers_.emplace_back(name, trim(placeholders.fill(value, "from.http.headers." + name)));
    if ((header.first + header.second).find_first_of("\r\n") != std::string::npos)
      throw Error("invalid-config", fmt::format("the header '{}' holds a line break", name))
          .at(work.settings.places.of("from.http.headers." + name));
  }
}

HttpResponse HttpClient::get(std::string& url) {
  for (int redirects = 0; redirects <= most_load_redirects; ++redirects) {
    HttpRequest request{url, {}, source_.timeout_seconds, work_.check_stop};
    if (url_origin(url) == url_origin(first_url_)) {
      request.headers = headers_;
      for (const auto& [name, text] : secret_parameters_) {
        if (!has_parameter(url, name)) request.url = with_parameter(request.url, name, text);
      }
    } else {
      for (const auto& [name, text] : secret_parameters_) request.url = without_parameter(request.url, name);
      if (std::ranges::any_of(placeholders_.secrets,
                              [&](const std::string& secret) { return shows(request.url, secret); })) {
        throw Error("http-error",
                    fmt::format("the server points to {}, on another host, with a secret in the address",
                                shown_url(url)))
            .hint("if that host is to be trusted, put it in `url`");
      }
    }
    HttpResponse response = get_patiently(request);
    if (response.status / 100 == 2) return response;
    const std::string_view location = response.header("location");
    if (location.empty()) throw refusal(request, response.status, fmt::format("status {}", response.status));
    url = resolve_url(url, location);
  }
  throw Error("http-error",
              fmt::format("{} redirects more than {} times", shown_url(url), most_load_redirects));
}

HttpResponse HttpClient::get_patiently(const HttpRequest& request) {
  const std::string shown = shown_url(request.url);
  for (std::int64_t attempt = 1;; ++attempt) {
    std::string problem;
    const double backoff_s = std::min(0.25 * std::exp2(attempt), longest_backoff_s);
    double wait_s = backoff_s;
    try {
      HttpResponse response = session_.send(request);
      work_.log(fmt::format("GET {}: {}", shown, response.status));
      if (response.body.starts_with("\xEF\xBB\xBF")) response.body.erase(0, 3);
      const std::optional<std::string> error = stated_error(response, source_.records);
      problem = fmt::format("status {}{}", response.status, error ? " and the error " + *error : "");
      const bool is_limited = (response.status == 403 || error) && is_rate_limit(response);
      if (!is_limited && !may_pass(response.status)) {
        if (error || response.status >= 400) throw refusal(request, response.status, problem);
        return response;
      }
      if (is_limited) problem += ", for a rate limit";
      wait_s = asked_wait_s(response, attempt).value_or(wait_s);
    } catch (const Error& error) {
      if (error.diagnostic().code != "network-error") throw;
      problem = error.what();
    }
    if (attempt >= source_.tries) {
      throw Error("http-error", fmt::format("gave up on {} after {} {}: {}", shown, attempt,
                                            attempt == 1 ? "try" : "tries", problem))
          .hint("load again later, or raise `tries`; nothing was loaded");
    }
    if (wait_s > std::max(static_cast<double>(source_.longest_wait_seconds), backoff_s)) {
      throw Error("http-error", fmt::format("{} answered with {}, and asks for a wait of {:.0f} seconds",
                                            shown, problem, wait_s))
          .hint("load again later, or raise `max_wait`; nothing was loaded");
    }
    work_.log(fmt::format("Trying {} again in {:.1f}s, after {}", shown, wait_s, problem));
    pause(wait_s);
  }
}

Error HttpClient::refusal(const HttpRequest& request, int status, std::string_view problem) const {
  Error error("http-error", fmt::format("{} answered with {}", shown_url(request.url), problem));
  if (status != 401 && status != 403)
    return error.hint("check the url and its parameters; nothing was loaded");
  if (request.headers != headers_)
    return error.hint("it is on another host than `url`, so it got no credentials");
  return error.at(work_.settings.places.of("from.http.headers"))
      .hint("check the credentials in `headers` or `params`");
}

void HttpClient::pause(double seconds) const {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::duration<double>(seconds);
  for (work_.check_stop(); Clock::now() < end; work_.check_stop())
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

}  // namespace lauter::load
