#pragma once

// A parsed formula. It is in this layer because any number in the inputs may be one.

#include <array>
#include <map>
#include <string>
#include <vector>

#include "ashlar/base/expression/operation.hpp"

namespace ashlar::detail::inline base {

/// Operations and their operands. What depends on no variable has been worked out already.
class Expression {
public:
    /// Of numbers, variables and operations, with each definition counted wherever it is used.
    static constexpr int most_nodes = 4096;

    struct Node {
        Operation operation = Operation::constant;
        std::array<int, 3> operands{};  ///< earlier nodes; those of a definition are shared by its uses
        double constant = 0;
        int variable = 0;
        int size = 1;  ///< in nodes, with all below it
    };

    // Each returns the number of a node with that value.
    int add_constant(double value);
    int add_variable(int number);
    int add(Operation operation, std::array<int, 3> operands);

    [[nodiscard]] const Node& operator[](int number) const { return nodes_[number]; }
    [[nodiscard]] int node_count() const { return int(nodes_.size()); }

    /// Drops the variables from `first` on that no node names, and numbers the rest in turn. Returns their old numbers.
    std::vector<int> drop_unused_variables(int first);

    int root = 0;
    int variable_count = 0;

private:
    int append(const Node& node);

    std::vector<Node> nodes_;
};

/// A name that stands for a formula.
struct Definition {
    std::string text;
    std::string origin;  ///< for errors, such as "define.radius (inputs:3)"
};
using Definitions = std::map<std::string, Definition, std::less<>>;

/// The names that a program offers a formula.
struct Vocabulary {
    std::vector<std::string> variables{};
    Definitions definitions{};
};

}  // namespace ashlar::detail::inline base
