#include "base/file_streams.h"

#include <fcntl.h>
#include <fmt/compile.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include "base/diagnostic.h"

namespace lauter {
namespace {

constexpr std::size_t stream_piece_bytes = std::size_t{1} << 18U;

[[noreturn]] void stream_failed(std::string_view action, std::string_view path) {
  throw Error("io-error",
              fmt::format("cannot {} {}: {}", action, path, std::generic_category().message(errno)));
}

}  // namespace

FileWriter::FileWriter(std::string path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)) {
  if (!file_) stream_failed("write", path_);
}

void FileWriter::make_room(std::size_t bytes) {
  for (std::size_t done = 0; done < used_;) {
    const ssize_t count = ::write(file_.get(), buffer_.data() + done, used_ - done);
    if (count < 0 && errno != EINTR) stream_failed("write", path_);
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  used_ = 0;
  buffer_.resize(std::max(bytes, stream_piece_bytes));
}

void FileWriter::close() {
  make_room(0);
  file_.reset();
  std::string().swap(buffer_);
}

void read_pieces(const std::string& path, const PieceSink& sink, std::uint64_t begin, std::uint64_t end) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) stream_failed("read", path);
  const auto buffer = std::make_unique_for_overwrite<char[]>(stream_piece_bytes);
  while (const ssize_t count = pread(file.get(), buffer.get(), std::min(stream_piece_bytes, end - begin),
                                     static_cast<off_t>(begin))) {
    if (count < 0 && errno != EINTR) stream_failed("read", path);
    if (count < 0) continue;
    sink({buffer.get(), static_cast<std::size_t>(count)});
    begin += static_cast<std::uint64_t>(count);
  }
}

std::string read_file_start(const std::string& path, std::size_t bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string start(bytes, '\0');
  const ssize_t count = file ? read(file.get(), start.data(), bytes) : -1;
  if (count < 0) stream_failed("read", path);
  start.resize(static_cast<std::size_t>(count));
  return start;
}

std::string file_stamp(const std::string& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) stream_failed("read", path);
  return fmt::format("{} {}.{} {}.{}", facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec,
                     facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
}

std::string file_digest(const std::string& path) {
  constexpr std::uint64_t whole[] = {INT64_MAX};
  return digests_of_starts(path, whole).front();
}

std::vector<std::string> digests_of_starts(const std::string& path, std::span<const std::uint64_t> lengths) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::vector<std::string> digests;
  const auto note_digest = [&] {
    const XXH128_hash_t digest = XXH3_128bits_digest(state.get());
    digests.push_back(fmt::format(FMT_COMPILE("{:016x}{:016x}"), digest.high64, digest.low64));
  };
  std::uint64_t done = 0;
  const auto add = [&](std::string_view piece) {
    while (!piece.empty()) {
      const std::size_t taken = std::min<std::uint64_t>(piece.size(), lengths[digests.size()] - done);
      XXH3_128bits_update(state.get(), piece.data(), taken);
      piece.remove_prefix(taken);
      if ((done += taken) == lengths[digests.size()]) note_digest();
    }
  };
  if (!lengths.empty()) read_pieces(path, add, 0, lengths.back());
  while (digests.size() < lengths.size()) note_digest();
  return digests;
}

}  // namespace lauter
