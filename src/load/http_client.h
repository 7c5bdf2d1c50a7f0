#pragma once

#include <string>

#include "base/http.h"
#include "load/part.h"
#include "load/placeholders.h"

namespace lauter::load {

/// Gets the pages of one item. Headers and secrets go only to the scheme, host and port of `url`.
class HttpClient {
 public:
  /// All must outlive it.
  HttpClient(Workspace& work, const HttpSource& source, Placeholders& placeholders);

  /// The address of the first page.
  const std::string& first_url() const { return first_url_; }
  /// Follows redirects, which change `url`, and tries again where that may help. Throws unless it succeeds.
  HttpResponse get(std::string& url);

 private:
  HttpResponse get_patiently(const HttpRequest& request);
  Error refusal(const HttpRequest& request, int status, std::string_view problem) const;
  void pause(double seconds) const;

  Workspace& work_;
  const HttpSource& source_;
  const Placeholders& placeholders_;
  std::string first_url_;
  HttpHeaders headers_;
  std::vector<std::pair<std::string, std::string>> secret_parameters_;
  HttpSession session_;
};

}  // namespace lauter::load
