#include "load/file_history.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/decoding.h"
#include "base/files.h"
#include "base/text.h"
#include "load/row_ids.h"
#include "load/sources.h"

namespace lauter::load {
namespace {

/// Whether the bytes from `offset` on leave the last line before them as it was.
bool is_line_boundary(const std::string& path, std::uint64_t offset) {
  // UTF-16 and UTF-32 pad a line break with zeros.
  constexpr std::uint64_t widest_letter = 4;
  std::string before;
  std::string after;
  read_pieces(
      path, [&](std::string_view piece) { before += piece; }, offset - std::min(offset, widest_letter),
      offset);
  read_pieces(path, [&](std::string_view piece) { after += piece; }, offset, offset + widest_letter);
  std::erase(before, '\0');
  std::erase(after, '\0');
  return offset == 0 || before.ends_with('\n') || before.ends_with('\r') || after.starts_with('\n') ||
         after.starts_with('\r');
}

class FileRecognizer {
 public:
  FileRecognizer(Workspace& work, TakenFiles& taken, const NameTest& gives_same_rows)
      : work_(work), taken_(taken), files_(taken.files), gives_same_rows_(gives_same_rows) {}

  std::vector<FoundFile> run(const std::set<std::string>& names) {
    for (std::size_t at = 0; at < files_.size(); ++at) {
      TakenFile& file = files_[at];
      by_name_[file.name] = at;
      has_packed_digests_ |= !file.is_traced;
      // A pattern that is rewritten from relative to absolute gives the same file another name.
      const std::string path = normal_path(join_path(work_.root, file.name));
      const bool is_gone = !names.contains(file.name) && (!is_file(path) || names.contains(path) ||
                                                          names.contains(relative_path(path, work_.root)));
      names_before_.push_back(file.name);
      if (is_gone) gone_by_plain_name_[std::string(without_packing_suffix(file.name))] = at;
      if (is_gone) note_as_gone(at);
      file.is_gone = is_gone;
    }
    std::vector<Sighting> unknown;
    for (const std::string& name : names) {
      work_.check_stop();
      Sighting seen = look_at(name);
      if (!is_as_before(seen)) unknown.push_back(std::move(seen));
    }
    if (unknown.size() > 1 && follows_rotation()) {
      for (const Sighting& seen : unknown) {
        const auto known = by_name_.find(seen.name);
        if (known != by_name_.end() && !has_grown(seen, files_[known->second])) note_as_gone(known->second);
      }
    }
    // A move to a name that was in use frees that name's old content for another move, as when logs rotate.
    while (std::erase_if(unknown, [this](const Sighting& seen) { return follow_move(seen); }) > 0) {
    }
    std::erase_if(unknown, [this](const Sighting& seen) {
      return !by_name_.contains(seen.name) && follow_move_and_growth(seen);
    });
    for (const Sighting& seen : unknown) {
      if (const std::optional<std::size_t> at = earlier_version(seen)) {
        note(seen, *at, has_grown(seen, files_[*at]) ? FileChange::Grown : FileChange::Other);
      } else {
        files_.push_back({.number = next_file_number(taken_)});
        note(seen, files_.size() - 1, FileChange::New);
      }
    }
    return std::move(found_);
  }

 private:
  struct Sighting {
    std::string name;
    std::string path;
    std::string stamp;
    std::string digest = {};
    std::uint64_t bytes = 0;
    /// State of version 1 knows a compressed file by the digest of its packed bytes.
    std::string packed_digest = {};
  };

  Sighting look_at(const std::string& name) const {
    const std::string path = join_path(work_.root, name);
    Sighting seen{name, path, file_stamp(path)};
    if (const auto known = by_name_.find(name); known != by_name_.end()) {
      const TakenFile& file = files_[known->second];
      if (file.stamp == seen.stamp) return {name, path, file.stamp, file.digest, file.bytes};
    }
    if (is_compressed(path)) {
      seen.path = unpacked_copy(work_, path, name);
      if (has_packed_digests_) seen.packed_digest = file_digest(path);
    }
    seen.bytes = file_size(seen.path).value_or(0);
    seen.digest = file_digest(seen.path);
    return seen;
  }

  bool is_as_before(const Sighting& seen) {
    const auto known = by_name_.find(seen.name);
    if (known == by_name_.end()) return false;
    const std::string& digest = files_[known->second].digest;
    if (digest != seen.digest && digest != seen.packed_digest) return false;
    note(seen, known->second, FileChange::None);
    return true;
  }

  /// Whether a file counts as gone when other content has taken its name, as when `today.csv` is renamed to
  /// make way for the next. Where a changed file stops the load or swaps its rows, nothing is gained by that,
  /// and a corrected file with a backup beside it would look the same.
  bool follows_rotation() const {
    return work_.settings.mode == Mode::Merge || work_.settings.changed_files == ChangedFiles::Append;
  }

  /// From here on, another name may turn out to be that of this file.
  void note_as_gone(std::size_t at) {
    TakenFile& file = files_[at];
    gone_.emplace(file.digest, at);
    if (!file.is_gone && file.rows != 0 && file.bytes != 0) just_gone_[file.bytes].push_back(at);
    file.is_gone = true;
  }

  bool may_have_moved(std::size_t at, const Sighting& seen) const {
    return files_[at].is_gone && gives_same_rows_(names_before_[at], seen.name);
  }

  bool follow_move(const Sighting& seen) {
    for (const std::string& digest : {seen.digest, seen.packed_digest}) {
      const auto [first, last] = gone_.equal_range(digest);
      const auto moved =
          std::find_if(first, last, [&](const auto& one) { return may_have_moved(one.second, seen); });
      if (moved == last) continue;
      if (const auto displaced = by_name_.find(seen.name); displaced != by_name_.end()) {
        files_[displaced->second].name.clear();
        note_as_gone(displaced->second);
      }
      note(seen, moved->second, FileChange::None);
      return true;
    }
    return false;
  }

  /// The file that had this name, or had it before it was compressed or unpacked.
  std::optional<std::size_t> earlier_version(const Sighting& seen) const {
    if (const auto known = by_name_.find(seen.name); known != by_name_.end()) return known->second;
    const auto gone = gone_by_plain_name_.find(without_packing_suffix(seen.name));
    if (gone != gone_by_plain_name_.end() && may_have_moved(gone->second, seen)) return gone->second;
    return std::nullopt;
  }

  static bool has_grown(const Sighting& seen, const TakenFile& file) {
    return seen.bytes > file.bytes && digests_of_starts(seen.path, {&file.bytes, 1}).front() == file.digest &&
           is_line_boundary(seen.path, file.bytes);
  }

  /// A file often gets its last lines and its final name between the same two loads.
  bool follow_move_and_growth(const Sighting& seen) {
    auto shorter = just_gone_.lower_bound(seen.bytes);
    std::vector<std::uint64_t> lengths;
    for (auto one = just_gone_.begin(); one != shorter; ++one) lengths.push_back(one->first);
    const std::vector<std::string> digests = digests_of_starts(seen.path, lengths);
    for (std::size_t nth = lengths.size(); nth-- > 0;) {
      for (const std::size_t at : (--shorter)->second) {
        if (digests[nth] != files_[at].digest || !may_have_moved(at, seen)) continue;
        note(seen, at, is_line_boundary(seen.path, lengths[nth]) ? FileChange::Grown : FileChange::Other);
        return true;
      }
    }
    return false;
  }

  void note(const Sighting& seen, std::size_t at, FileChange change) {
    TakenFile& file = files_[at];
    const std::string path = join_path(work_.root, seen.name);
    if (change == FileChange::None && seen.path != path) remove_all(seen.path);
    const bool is_moved = change != FileChange::New && file.name != seen.name;
    if (is_moved) by_name_.erase(file.name);
    found_.push_back(
        {seen.name, change == FileChange::None ? path : seen.path, at, change, is_moved, file.bytes});
    file.name = seen.name;
    file.stamp = seen.stamp;
    file.digest = seen.digest;
    file.bytes = seen.bytes;
    file.is_gone = false;
  }

  Workspace& work_;
  TakenFiles& taken_;
  std::vector<TakenFile>& files_;
  const NameTest& gives_same_rows_;
  /// The name that each of `files_` had at the last load.
  std::vector<std::string> names_before_;
  /// These four hold positions in `files_`.
  StringMap<std::size_t> by_name_;
  StringMap<std::size_t> gone_by_plain_name_;
  /// By their digests.
  std::multimap<std::string, std::size_t> gone_;
  /// Files with rows that the last load still saw, by their lengths.
  std::map<std::uint64_t, std::vector<std::size_t>> just_gone_;
  bool has_packed_digests_ = false;
  std::vector<FoundFile> found_;
};

}  // namespace

std::vector<FoundFile> recognize_files(Workspace& work, const std::set<std::string>& names, TakenFiles& taken,
                                       const NameTest& gives_same_rows) {
  return FileRecognizer(work, taken, gives_same_rows).run(names);
}

std::int64_t next_file_number(TakenFiles& taken) {
  if (++taken.last_number < ids_per_load) return taken.last_number;
  throw Error("too-many-files", fmt::format("a table can take no more than {} files", ids_per_load - 1))
      .hint("load further files into another table; nothing was loaded");
}

}  // namespace lauter::load
