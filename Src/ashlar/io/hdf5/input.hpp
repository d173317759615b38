#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "ashlar/io/hdf5/element.hpp"

namespace ashlar::detail::inline io {

/// An HDF5 file, open for reading. Numbers are converted to the type asked for. Errors name the object, not the file.
class Hdf5Input {
public:
    explicit Hdf5Input(const std::filesystem::path& path);
    /// A file that has been read already.
    explicit Hdf5Input(std::span<const std::byte> image);
    Hdf5Input(const Hdf5Input&) = delete;
    Hdf5Input& operator=(const Hdf5Input&) = delete;
    ~Hdf5Input();

    /// Whether an existing group has such a member, or such an attribute. The root is "".
    [[nodiscard]] bool has_member(const std::string& group, const std::string& name) const;
    [[nodiscard]] bool has(const std::string& group, const std::string& name) const;

    // Attributes.
    [[nodiscard]] std::string text(const std::string& group, const std::string& name) const;
    [[nodiscard]] std::int64_t length(const std::string& group, const std::string& name) const;
    /// Throws unless it has as many items as fill `into`.
    void get_items(const std::string& group, const std::string& name, const Element& element,
                   std::span<std::byte> into) const;
    template <class T>
    [[nodiscard]] T get(const std::string& group, const std::string& name,
                        const Element& element = Element::of<T>()) const {
        T item{};
        get_items(group, name, element, std::as_writable_bytes(std::span(&item, 1)));
        return item;
    }
    template <class T>
    [[nodiscard]] std::vector<T> list(const std::string& group, const std::string& name) const {
        std::vector<T> items(length(group, name));
        get_items(group, name, Element::of<T>(), std::as_writable_bytes(std::span(items)));
        return items;
    }

    // Datasets, of one dimension.
    [[nodiscard]] std::int64_t item_bytes(const std::string& path) const;
    void read(const std::string& path, const Element& element, std::int64_t first, std::span<std::byte> into) const;
    /// Throws if the file is too small to hold so many.
    [[nodiscard]] std::int64_t count(const std::string& path) const;
    /// The same, and if they would take more memory than a table may.
    [[nodiscard]] std::int64_t count_of_table(const std::string& path, const Element& element) const;
    template <class T>
    [[nodiscard]] std::vector<T> read_all(const std::string& path, const Element& element = Element::of<T>()) const {
        std::vector<T> items(count_of_table(path, element) * (element.bytes() / sizeof(T)));
        read(path, element, 0, std::as_writable_bytes(std::span(items)));
        return items;
    }

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ashlar::detail::inline io
