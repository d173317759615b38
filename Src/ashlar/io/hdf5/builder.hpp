#pragma once

#include <memory>
#include <optional>
#include <span>

#include "ashlar/io/hdf5/element.hpp"

namespace ashlar::detail::inline io {

/// A run of the bytes of a file.
struct FramePiece {
    std::int64_t offset;
    std::string bytes;
};

/// All of an HDF5 file but the room that was reserved for values.
struct Frame {
    std::int64_t file_bytes = 0;
    std::vector<FramePiece> pieces;
};

/// Lays out an HDF5 file in memory, so that any rank can then write its values with plain system calls.
/// Objects are named by their paths, and missing groups are made on the way. Equal calls give equal bytes.
class Hdf5Builder {
public:
    /// HDF5 leaves the first `lead_bytes` alone: none, or a power of two from 512.
    explicit Hdf5Builder(std::int64_t lead_bytes = 0);
    Hdf5Builder(const Hdf5Builder&) = delete;
    Hdf5Builder& operator=(const Hdf5Builder&) = delete;
    ~Hdf5Builder();

    // Attributes of a group.
    void set_items(const std::string& group, const std::string& name, const Element& element, const void* items,
                   std::optional<std::int64_t> count = {});
    void set(const std::string& group, const std::string& name, const std::string& text);
    template <class T>
        requires std::is_arithmetic_v<T>
    void set(const std::string& group, const std::string& name, T number) {
        set_items(group, name, Element::of<T>(), &number);
    }
    template <class T>
    void set(const std::string& group, const std::string& name, const std::vector<T>& list) {
        set_items(group, name, Element::of<T>(), list.data(), std::ssize(list));
    }

    /// A dataset with its values.
    void add(const std::string& path, const Element& element, std::span<const std::byte> items);
    /// A dataset whose values the caller writes, from the offset that this returns.
    std::int64_t reserve(const std::string& path, const Element& element, std::int64_t count);

    struct Compression {
        std::int64_t items_per_chunk;
        int level;
    };
    /// The same for chunks that `compress_chunk` has brought to these sizes. Returns the offset of each.
    std::vector<std::int64_t> reserve_chunks(const std::string& path, const Element& element, std::int64_t count,
                                             Compression compression, const std::vector<std::int64_t>& chunk_bytes);

    /// The last call.
    Frame finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ashlar::detail::inline io
