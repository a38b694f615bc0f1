#include "harness/arrays/npz.hpp"

#include "base/user_error.hpp"

#ifndef KSTUDY_WITHOUT_MINIZIP
#include <fmt/core.h>
#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <sstream>

#include "harness/arrays/npy.hpp"

namespace kstudy {
namespace {

// Lets minizip work on a stream's buffer in place of a named file.
zlib_filefunc64_def access_to(std::streambuf* buffer) {
  static constexpr auto of = [](void* opaque) { return static_cast<std::streambuf*>(opaque); };
  zlib_filefunc64_def access{};
  access.opaque = buffer;
  access.zopen64_file = [](void* opaque, const void*, int) { return opaque; };
  access.zread_file = [](void* opaque, void*, void* to, unsigned long size) -> unsigned long {
    return of(opaque)->sgetn(static_cast<char*>(to), static_cast<std::streamsize>(size));
  };
  access.zwrite_file = [](void* opaque, void*, const void* from,
                          unsigned long size) -> unsigned long {
    return of(opaque)->sputn(static_cast<const char*>(from), static_cast<std::streamsize>(size));
  };
  // A string has one position for reading and one for writing; a writer's is the second.
  access.ztell64_file = [](void* opaque, void*) -> ZPOS64_T {
    const std::streamoff written = of(opaque)->pubseekoff(0, std::ios::cur, std::ios::out);
    return written >= 0 ? written
                        : std::streamoff(of(opaque)->pubseekoff(0, std::ios::cur, std::ios::in));
  };
  access.zseek64_file = [](void* opaque, void*, ZPOS64_T offset, int origin) -> long {
    const auto from = origin == ZLIB_FILEFUNC_SEEK_SET   ? std::ios::beg
                      : origin == ZLIB_FILEFUNC_SEEK_CUR ? std::ios::cur
                                                         : std::ios::end;
    const auto distance = static_cast<std::streamoff>(offset);
    return of(opaque)->pubseekoff(distance, from, std::ios::out) >= 0 ||
                   of(opaque)->pubseekoff(distance, from, std::ios::in) >= 0
               ? 0
               : -1;
  };
  access.zclose_file = [](void*, void*) { return 0; };
  // Asked after a short read, which minizip would otherwise fill with zeros.
  access.zerror_file = [](void*, void*) { return 1; };
  return access;
}

// How many members the record at the archive's end promises. minizip-ng goes on without that
// record, and leaves out the members that it cannot recover.
std::optional<std::uint16_t> promised_members(std::istream& file) {
  constexpr std::streamoff record_size = 22, longest_comment = 0xffff, count_at = 10;
  const std::streamoff size = file.seekg(0, std::ios::end).tellg();
  std::string tail(std::clamp<std::streamoff>(size, 0, record_size + longest_comment), '\0');
  file.seekg(size - std::ssize(tail)).read(tail.data(), std::ssize(tail));
  const std::size_t at = tail.rfind("PK\5\6");
  if (at == std::string::npos || at + record_size > tail.size()) return std::nullopt;
  std::uint16_t count = 0;
  std::memcpy(&count, &tail[at + count_at], sizeof count);
  return count;
}

// The archive's current member, unpacked as it is read.
class Member : std::streambuf {
 public:
  Member(unzFile archive, std::uint64_t size, std::string name)
      : archive_(archive), name_(std::move(name)), stream_(this) {
    stream_.exceptions(std::ios::badbit);
    // Debian 12's minizip gives this mark for a size that Python has written in 64 bits, and cannot
    // find a member whose place is written so.
    constexpr std::uint64_t size_is_elsewhere = 0xffffffff;
    if (size == size_is_elsewhere || unzOpenCurrentFile(archive) != UNZ_OK) {
      throw UserError(name_ +
                      " is damaged, or claims more than the 2 GiB of memory that an .npz may take; "
                      ".npy and .safetensors have no such limit");
    }
    header = read_npy_header(stream_, size, name_);
  }

  Array read() {
    Array array = read_npy_data(stream_, header, name_);
    if (stream_.peek() != EOF) damaged("it is longer than its array");
    if (unzCloseCurrentFile(archive_) != UNZ_OK) damaged("its checksum is wrong");
    return array;
  }

  NpyHeader header;

 private:
  [[noreturn]] void damaged(const char* cause) const {
    throw UserError(fmt::format("{} is damaged: {}", name_, cause));
  }

  int_type underflow() override {
    const int count = unzReadCurrentFile(archive_, piece_.data(), piece_.size());
    if (count < 0) damaged("it cannot be unpacked");
    setg(piece_.data(), piece_.data(), piece_.data() + count);
    return count == 0 ? traits_type::eof() : traits_type::to_int_type(piece_[0]);
  }

  unzFile archive_;
  std::string name_;
  std::istream stream_;
  std::array<char, 16384> piece_{};
};

}  // namespace

std::vector<StoredArray> list_npz(const SharedStream& file, const std::string& name) {
  const std::optional<std::uint16_t> promised = promised_members(*file);
  zlib_filefunc64_def access = access_to(file->rdbuf());
  const std::shared_ptr<void> archive(unzOpen2_64("", &access),
                                      [file](unzFile opened) { unzClose(opened); });
  if (!archive || !promised)
    throw UserError(name + " is truncated, or is not an archive from numpy.savez");
  unz_global_info64 whole{};
  unzGetGlobalInfo64(archive.get(), &whole);

  std::vector<StoredArray> arrays;
  while (arrays.size() < std::max<std::uint64_t>(whole.number_entry, *promised)) {
    unz_file_info64 info{};
    unz64_file_pos place{};
    std::string key(1024, '\0');
    if ((arrays.empty() ? unzGoToFirstFile : unzGoToNextFile)(archive.get()) != UNZ_OK ||
        unzGetCurrentFileInfo64(archive.get(), &info, key.data(), key.size(), nullptr, 0, nullptr,
                                0) != UNZ_OK ||
        unzGetFilePos64(archive.get(), &place) != UNZ_OK || info.size_filename >= key.size()) {
      throw UserError(name + " is damaged: its list of members cannot be read");
    }
    key.resize(info.size_filename);
    const std::string member = fmt::format("{} ({})", name, key);
    const std::uint64_t size = info.uncompressed_size;
    const NpyHeader header = Member(archive.get(), size, member).header;
    if (key.ends_with(".npy")) key.resize(key.size() - 4);
    arrays.push_back({key, header.dtype, header.shape, [=] {
                        unzGoToFilePos64(archive.get(), &place);
                        return Member(archive.get(), size, member).read();
                      }});
  }
  return arrays;
}

std::string npz_bytes(std::span<const NamedArray> arrays) {
  std::stringbuf bytes(std::ios::out);
  zlib_filefunc64_def access = access_to(&bytes);
  zipFile archive = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &access);
  bool packed = true;
  const auto add = [&](std::span<const char> data) {
    for (std::size_t at = 0; at < data.size(); at += piece_size) {
      packed &=
          zipWriteInFileInZip(archive, &data[at], std::min(piece_size, data.size() - at)) == ZIP_OK;
    }
  };
  for (const auto& [name, array] : arrays) {
    constexpr unsigned long name_is_utf8 = 1 << 11;
    zip_fileinfo info{};
    info.tmz_date.tm_mday = 1;
    packed &= zipOpenNewFileInZip4_64(archive, (name + ".npy").c_str(), &info, nullptr, 0, nullptr,
                                      0, nullptr, 0, 0, 0, 0, 0, 0, nullptr, 0, 0, name_is_utf8,
                                      1) == ZIP_OK;
    add(npy_header_bytes(array.dtype(), array.shape()));
    add(array.as<char>());
    packed &= zipCloseFileInZip(archive) == ZIP_OK;
  }
  if (zipClose(archive, nullptr) != ZIP_OK || !packed) throw UserError("cannot pack the outputs");
  return std::move(bytes).str();
}

}  // namespace kstudy
#else
// A GPU host with no network can still build the rest.
constexpr const char* lack = ".npz needs a kstudy that was built with minizip (libminizip-dev)";

std::vector<kstudy::StoredArray> kstudy::list_npz(const SharedStream&, const std::string& name) {
  throw UserError(name + ": " + lack);
}
std::string kstudy::npz_bytes(std::span<const NamedArray>) { throw UserError(lack); }
#endif
