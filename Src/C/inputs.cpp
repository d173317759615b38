#include "ashlar/base/inputs.hpp"

#include "ashlar/sim/run.hpp"
#include "handles.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

Range range_of(const ashlar_limits* limits) {
    const ashlar_limits given = or_defaults(limits);
    return {GIVEN(given, lowest).value_or(Range{}.lowest), GIVEN(given, highest).value_or(Range{}.highest),
            given.excludes_lowest};
}

Count count_of(const ashlar_limits* limits) {
    const ashlar_limits given = or_defaults(limits);
    return {given.fewest, given.most != 0 ? given.most : Count{}.most};
}

template <class Use>
void with_number_type(Named<int> type, const Use& use) {
    if (type.value == ASHLAR_DOUBLE) return use(0.0);
    one_of(type, ASHLAR_INT, ASHLAR_INT64) == ASHLAR_INT ? use(0) : use(std::int64_t{0});
}

}  // namespace

int ashlar_inputs_read(ashlar_handle runtime, int argc, const char* const argv[], ashlar_handle* inputs) {
    return guarded(__func__, [&] {
        const Communicator& ranks = object_of<Runtime>(NAMED(runtime)).ranks();
        required(NAMED(inputs)) = make<Inputs>(read_inputs(ranks, argc, list_of(NAMED(argv), argc).data()));
    });
}

int ashlar_inputs_parse(const char* text, ashlar_handle* inputs) {
    return guarded(__func__, [&] { required(NAMED(inputs)) = make<Inputs>(text_of(NAMED(text))); });
}

int ashlar_inputs_get_bool(ashlar_handle inputs, const char* key, const char* meaning, bool* value) {
    return guarded(__func__, [&] {
        bool& place = required(NAMED(value));
        place = object_of<Inputs>(NAMED(inputs)).get(text_of(NAMED(key)), place, text_of(NAMED(meaning)));
    });
}

int ashlar_inputs_get(ashlar_handle inputs, const char* key, const char* meaning, const ashlar_limits* limits, int type,
                      void* value) {
    return guarded(__func__, [&] {
        with_number_type(NAMED(type), [&]<class T>(T /*zero*/) {
            T& place = required(Named{static_cast<T*>(value), "value"});
            place = object_of<Inputs>(NAMED(inputs))
                        .get(text_of(NAMED(key)), place, text_of(NAMED(meaning)), range_of(limits));
        });
    });
}

int ashlar_inputs_get_list(ashlar_handle inputs, const char* key, const char* meaning, const ashlar_limits* limits,
                           int type, int* count, const void** values) {
    return guarded(__func__, [&] {
        with_number_type(NAMED(type), [&]<class T>(T /*zero*/) {
            const std::span fallback =
                list_of(Named{static_cast<const T*>(required(NAMED(values))), "values"}, required(NAMED(count)));
            const std::vector<T>* list =
                kept(object_of<Inputs>(NAMED(inputs))
                         .get_list<T>(text_of(NAMED(key)), {fallback.begin(), fallback.end()}, text_of(NAMED(meaning)),
                                      count_of(limits), range_of(limits)));
            *count = int(list->size());
            *values = list->data();
        });
    });
}

int ashlar_inputs_get_text(ashlar_handle inputs, const char* key, const char* fallback, const char* meaning,
                           const char** value) {
    return guarded(__func__, [&] {
        required(NAMED(value)) = kept(object_of<Inputs>(NAMED(inputs))
                                          .get(text_of(NAMED(key)), text_of(NAMED(fallback)), text_of(NAMED(meaning))))
                                     ->c_str();
    });
}

int ashlar_inputs_get_texts(ashlar_handle inputs, const char* key, const char* fallback, const char* meaning,
                            int longest, const char** value) {
    return guarded(__func__, [&] {
        auto& given = object_of<Inputs>(NAMED(inputs));
        std::string lines;
        for (const std::string& text :
             given.get_list(text_of(NAMED(key)), words_of(fallback), text_of(NAMED(meaning)))) {
            if (std::ssize(text) > longest)
                given.refuse(key, fmt::format("has '{}', which is longer than {} bytes", text, longest));
            lines += text + '\n';
        }
        required(NAMED(value)) = kept(std::move(lines))->c_str();
    });
}

int ashlar_inputs_get_path(ashlar_handle inputs, const char* key, const char* fallback, const char* meaning,
                           const char** value) {
    return guarded(__func__, [&] {
        auto& given = object_of<Inputs>(NAMED(inputs));
        required(NAMED(value)) =
            kept(given.get_path(text_of(NAMED(key)), text_of(NAMED(fallback)), text_of(NAMED(meaning))))->c_str();
    });
}

int ashlar_inputs_get_duration(ashlar_handle inputs, const char* key, const char* meaning, double* value) {
    return guarded(__func__, [&] {
        double& place = required(NAMED(value));
        place = object_of<Inputs>(NAMED(inputs)).get_duration(text_of(NAMED(key)), place, text_of(NAMED(meaning)));
    });
}

int ashlar_inputs_choose(ashlar_handle inputs, const char* key, const char* choices, const char* meaning,
                         const char** value) {
    return guarded(__func__, [&] {
        const std::vector<std::string> words = words_of(choices);
        if (words.empty()) refuse("choices", "is empty");
        required(NAMED(value)) =
            kept(object_of<Inputs>(NAMED(inputs)).choose(text_of(NAMED(key)), words, text_of(NAMED(meaning))))->c_str();
    });
}

int ashlar_inputs_is_set(ashlar_handle inputs, const char* key, bool* is_set) {
    return guarded(__func__,
                   [&] { required(NAMED(is_set)) = object_of<Inputs>(NAMED(inputs)).is_set(text_of(NAMED(key))); });
}

int ashlar_inputs_refuse(ashlar_handle inputs, const char* key, const char* problem) {
    return guarded(__func__,
                   [&] { object_of<Inputs>(NAMED(inputs)).refuse(text_of(NAMED(key)), text_of(NAMED(problem))); });
}

int ashlar_inputs_finish(ashlar_handle inputs) {
    return guarded(__func__, [&] { object_of<Inputs>(NAMED(inputs)).finish(); });
}
