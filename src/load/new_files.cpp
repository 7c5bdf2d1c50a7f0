#include "load/new_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "load/file_history.h"
#include "load/file_listing.h"
#include "load/junk.h"
#include "load/sources.h"

namespace lauter::load {
namespace {

/// How much of a file to take.
enum class Share : std::uint8_t {
  Nothing,
  All,
  /// The rows after those that it had.
  End,
  /// All rows, but only to compare with: an earlier load has judged them.
  AllAgain,
};

class NewFileReader {
 public:
  NewFileReader(Workspace& work, const FilesSource& source, bool reads_again, State& state,
                FileChanges& changes)
      : work_(work),
        settings_(work.settings),
        source_(source),
        reads_again_(reads_again),
        state_(state),
        changes_(changes) {}

  Parts read(std::vector<FoundFile> found) {
    std::ranges::sort(found, {}, &FoundFile::name);
    std::vector<std::pair<const FoundFile*, Share>> shares;
    for (const FoundFile& file : found) {
      changes_.moved += file.is_moved && file.change != FileChange::Other && !reads_again_ ? 1 : 0;
      shares.emplace_back(&file,
                          settings_.mode == Mode::Merge ? share_to_merge(file) : share_to_append(file));
    }
    if (settings_.mode == Mode::Merge && !changes_.untraced.name.empty()) find_witnesses(found);
    std::ranges::sort(shares, {}, [this](const auto& one) { return taken(*one.first).number; });
    for (const auto& [file, share] : shares) {
      work_.check_stop();
      if (share != Share::Nothing) {
        add(*file, share);
      } else if (is_needed_to_compare(taken(*file))) {
        add(*file, Share::AllAgain);
      }
    }
    return std::move(parts_);
  }

 private:
  TakenFile& taken(const FoundFile& file) const { return state_.files.files[file.taken]; }

  Share share_to_append(const FoundFile& found) {
    TakenFile& file = taken(found);
    if (found.change == FileChange::New) return Share::All;
    if (found.change != FileChange::Other) {
      if (!reads_again_) return found.change == FileChange::Grown ? Share::End : Share::Nothing;
      if (!std::exchange(file.is_traced, true)) {
        changes_.untraced.name = file.name;
        changes_.untraced.witnesses.push_back(file.number);
      }
    } else if (settings_.changed_files == ChangedFiles::Append) {
      return start_version(file);
    } else if (settings_.changed_files == ChangedFiles::Stop) {
      if (!file.is_traced || !is_written_whole(source_, file.name)) throw changed_file(settings_, file.name);
      changes_.rewritten.push_back({file.name, {file.number, file.since}, file.rows});
      if (!reads_again_) return Share::All;
    } else if (!file.is_traced) {
      throw untraced_rows(file.name,
                          "delete its old rows yourself and load once with `changed_files: append`");
    }
    if (file.bytes == 0 && file.rows != 0 && !settings_.allows_empty) throw emptied_file(file.name);
    changes_.swapped.push_back({file.number, file.since});
    return Share::All;
  }

  Share share_to_merge(const FoundFile& found) {
    TakenFile& file = taken(found);
    if (found.change == FileChange::New) return Share::All;
    if (found.change == FileChange::Other && settings_.changed_files == ChangedFiles::Append) {
      file.number = next_file_number(state_.files);
      return start_version(file);
    }
    if (found.change == FileChange::None && !reads_again_) return Share::Nothing;
    if (!file.is_traced && !settings_.cursor) changes_.untraced.name = file.name;
    if (reads_again_) changes_.swapped.push_back({file.number, file.since});
    return reads_again_ || found.change == FileChange::Other ? Share::All : Share::End;
  }

  /// The file's earlier rows stay, as those of a file that is gone.
  Share start_version(TakenFile& file) const {
    file.since = state_.load_id;
    file.is_traced = true;
    return Share::All;
  }

  void find_witnesses(std::span<const FoundFile> found) {
    UntracedFiles& untraced = changes_.untraced;
    std::set<std::size_t> present;
    for (const FoundFile& file : found) {
      present.insert(file.taken);
      if (!taken(file).is_traced && file.change == FileChange::None)
        untraced.witnesses.push_back(taken(file).number);
    }
    for (std::size_t at = 0; at < state_.files.files.size(); ++at) {
      const TakenFile& file = state_.files.files[at];
      if (file.is_traced) continue;
      untraced.last_number = std::max(untraced.last_number, file.number);
      if (!present.contains(at)) untraced.last_gone_number = std::max(untraced.last_gone_number, file.number);
    }
  }

  /// With a cursor, a row that two files have is held once, under one of them. It must stay when that file
  /// no longer has it.
  bool is_needed_to_compare(const TakenFile& file) const {
    if (settings_.mode == Mode::Merge) return !changes_.untraced.name.empty() && !file.is_traced;
    return settings_.cursor && !changes_.swapped.empty();
  }

  void add(const FoundFile& found, Share share) {
    work_.log("Reading " + found.name);
    work_.enter_file(taken(found).number);
    std::set<std::int64_t> known_faults;
    std::int64_t known_rows = share == Share::AllAgain ? INT64_MAX : 0;
    if (share == Share::End) known_rows = read_known_start(found, known_faults);

    // Parts keep a reference to the workspace, so its handler is swapped rather than copied.
    const auto reject = work_.reject;
    work_.reject = [&](const Place& place, std::string_view reason, std::string_view text) {
      if (share != Share::AllAgain && !known_faults.contains(place.number)) reject(place, reason, text);
    };
    Parts parts = read_one_file(work_, source_, found.name, found.path);
    work_.reject = reject;

    TakenFile& file = taken(found);
    file.rows = 0;
    for (std::unique_ptr<Part>& part : parts) {
      part->file_number = file.number;
      part->known_rows = std::clamp<std::int64_t>(known_rows - file.rows, 0, part->rows);
      // A cursor in `append` compares how often each file has a row, which takes the whole file.
      part->skips_known_rows = share == Share::End && !(settings_.cursor && settings_.mode == Mode::Append);
      file.rows += part->rows;
      parts_.push_back(std::move(part));
    }
  }

  /// Reads a file as it was before it grew. Returns the number of its rows, and notes the lines of bad ones.
  std::int64_t read_known_start(const FoundFile& found, std::set<std::int64_t>& faults) const {
    const std::string path = work_.scratch.new_file();
    FileWriter copy(path);
    read_pieces(found.path, [&](std::string_view piece) { copy.write(piece); }, 0, found.known_bytes);
    copy.close();
    std::mutex mutex;
    Workspace quiet = work_;
    quiet.count_read = [this](std::int64_t) { work_.check_stop(); };
    quiet.warn = [](const std::string&) {};
    quiet.reject = [&](const Place& place, std::string_view, std::string_view) {
      const std::scoped_lock lock(mutex);
      faults.insert(place.number);
    };
    std::int64_t rows = 0;
    for (const auto& part : read_one_file(quiet, source_, found.name, path)) rows += part->rows;
    remove_all(path);
    return rows;
  }

  Workspace& work_;
  const Settings& settings_;
  const FilesSource& source_;
  bool reads_again_;
  State& state_;
  FileChanges& changes_;
  Parts parts_;
};

}  // namespace

std::vector<FileRows> FileChanges::judged_again() const {
  std::vector<FileRows> files = swapped;
  for (const RewrittenFile& file : rewritten) files.push_back(file.held);
  return files;
}

Parts read_new_files(Workspace& work, const FilesSource& source, bool reads_again, State& state,
                     FileChanges& changes) {
  const std::set<std::string> names = matching_files(work.root, source.patterns);
  if (names.empty() && state.files.files.empty()) {
    throw Error("no-files", fmt::format("no file matches '{}'", join(source.patterns, "' or '")))
        .at(work.settings.places.of("from.files"))
        .hint("paths are taken from the project's folder");
  }
  const auto gives_same_rows = [&](const std::string& before, const std::string& after) {
    return path_columns(source, before) == path_columns(source, after);
  };
  return NewFileReader(work, source, reads_again, state, changes)
      .read(recognize_files(work, names, state.files, gives_same_rows));
}

void check_files_unchanged(const Workspace& work, const Parts& parts, const TakenFiles& taken) {
  std::set<std::int64_t> numbers;
  for (const auto& part : parts) numbers.insert(part->file_number);
  for (const TakenFile& file : taken.files) {
    if (!numbers.contains(file.number) || file_stamp(join_path(work.root, file.name)) == file.stamp) continue;
    throw Error("file-changed", fmt::format("{} changed while it was being read", file.name))
        .hint("load again once it is complete; nothing was loaded");
  }
}

Error changed_file(const Settings& settings, std::string_view name) {
  return Error("changed-file",
               fmt::format("{} has changed since it was loaded, and not only by new rows at its end", name))
      .at(settings.places.of("mode"))
      .hint(
          "set `changed_files: replace` if it is a correction, whose rows take the place of that file's old "
          "ones, or `changed_files: append` if each version is a new delivery; nothing was loaded");
}

Error untraced_rows(std::string_view name, std::string_view way_out) {
  return Error("untraced-rows",
               fmt::format("cannot tell which rows came from {}: an earlier version of lauter loaded it, and "
                           "did not trace rows to their files",
                           name))
      .hint(fmt::format("{}, or empty the table to load it afresh from the files that are there now; nothing "
                        "was loaded",
                        way_out));
}

}  // namespace lauter::load
