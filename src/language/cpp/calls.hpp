// What the call driver needs for C++: strings, containers, references and exceptions. It is C++11.

#pragma once
#pragma GCC system_header

#include <cxxabi.h>

#include <cstdlib>
#include <exception>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

#include "exerciser-calls.h"

namespace exerciser {

using Value = exerciser_value;

template <class Type> using Plain = typename std::remove_cv<typename std::remove_reference<Type>::type>::type;

// Numbers, and pointers to them, are left to C's part of the driver.
template <class Type> struct Described {
    static exerciser_type type() {
        int kind = std::is_same<Type, char>::value       ? EXERCISER_CHARACTER
                   : std::is_same<Type, bool>::value     ? EXERCISER_BOOLEAN
                   : std::is_floating_point<Type>::value ? EXERCISER_REAL
                   : std::is_unsigned<Type>::value       ? EXERCISER_UNSIGNED
                   : std::is_integral<Type>::value || std::is_enum<Type>::value ? EXERCISER_SIGNED
                                                                                : EXERCISER_OTHER;
        return {kind, sizeof(Type), 0, -1};
    }
};

template <class Item> struct Described<Item *> {
    static exerciser_type type() {
        exerciser_type type = Described<Plain<typename std::remove_extent<Item>::type>>::type();
        type.depth += std::is_array<Item>::value ? 2 : 1;
        type.width = std::is_array<Item>::value ? long(std::extent<Item>::value) : -1;
        return type;
    }
};

// A variable that a typed value is put in, and that is passed to the function.
template <class Type> struct Holder {
    Type held{};
    bool store(const Value &typed, bool isStrict) { return exerciser_store(&typed, Described<Type>::type(), &held, isStrict); }
    Type &passed() { return held; }
};

template <> struct Holder<std::string> {
    std::string held;
    bool store(const Value &typed, bool) {
        for (unsigned long index = 0; index < typed.length; index++) held += char(typed.items[index].whole);
        return typed.kind == EXERCISER_STRING;
    }
    std::string &passed() { return held; }
};

template <class Item> struct Holder<std::vector<Item>> {
    std::vector<Item> held;
    bool store(const Value &typed, bool isStrict) {
        held.reserve(typed.length);
        for (unsigned long index = 0; index < typed.length; index++) {
            Holder<Item> item;
            if (!item.store(typed.items[index], isStrict)) return false;
            held.push_back(item.passed());
        }
        return typed.kind == EXERCISER_LIST;
    }
    std::vector<Item> &passed() { return held; }
};

// An array of strings.
template <> struct Holder<std::string *> : Holder<std::vector<std::string>> {
    std::string *passed() { return held.data(); }
};
template <> struct Holder<const std::string *> : Holder<std::string *> {};

// Each overload of `say` that takes an `int` is preferred to the one that takes a `long`.
struct Reply {
    template <class Type> static void say(const Type &value, const Value *typed, long) {
        exerciser_say_value(typed, Described<Type>::type(), &value);
    }

    static void say(const std::string &text, const Value *, int) { exerciser_say_string(text.data(), text.size(), '"'); }

    template <class First, class Second> static void say(const std::pair<First, Second> &pair, const Value *, int) {
        exerciser_say("(");
        say(pair.first, nullptr, 0);
        exerciser_say(", ");
        say(pair.second, nullptr, 0);
        exerciser_say(")");
    }

    template <class Container, class Item = typename Container::value_type, class = typename Container::const_iterator>
    static void say(const Container &items, const Value *, int) {
        const char *separator = "";
        exerciser_say("[");
        for (const Item &item : items) {
            exerciser_say(separator);
            say(item, nullptr, 0);
            separator = ", ";
        }
        exerciser_say("]");
    }

    static std::string take() {
        char *said = exerciser_take_said();
        std::string text = said;
        std::free(said);
        return text;
    }

    template <class Type> static std::string of(const Type &value, const Value *typed) {
        say(value, typed, 0);
        return take();
    }

    static void sayRaised(const char *message) {
        char *name = abi::__cxa_demangle(abi::__cxa_current_exception_type()->name(), nullptr, nullptr, nullptr);
        exerciser_say("raises ");
        exerciser_say(name ? name : "an exception");
        std::free(name);
        std::string text = message;
        for (char &next : text) next = next >= 0 && next < ' ' ? ' ' : next;
        exerciser_say(text.empty() ? "" : (": " + text).c_str());
    }
};

template <class Result> struct Returned {
    template <class Call> static std::string by(Call call) { return Reply::of<Plain<Result>>(call(), nullptr); }
};

template <> struct Returned<void> {
    template <class Call> static std::string by(Call call) {
        call();
        return "nothing";
    }
};

// Fills one parameter after another, and calls the function once they are all filled. `changes` gets
// each argument as it was before the call, and as it is after.
template <class Result, class... Unfilled> struct Caller;

using Changes = std::vector<std::pair<std::string, std::string>>;

template <class Result> struct Caller<Result> {
    template <class Call> static bool attempt(Call call, const Value *, bool, std::string &result, Changes &) {
        result = Returned<Result>::by(call);
        return true;
    }
};

template <class Result, class Call, class Type> struct Bound {
    Call call;
    Holder<Type> &holder;
    template <class... Rest> Result operator()(Rest &&...rest) { return call(holder.passed(), std::forward<Rest>(rest)...); }
};

template <class Result, class Next, class... Unfilled> struct Caller<Result, Next, Unfilled...> {
    template <class Call> static bool attempt(Call call, const Value *typed, bool isStrict, std::string &result, Changes &changes) {
        Holder<Plain<Next>> holder;
        if (!holder.store(*typed, isStrict)) return false;
        unsigned long index = changes.size();
        changes.emplace_back(Reply::of(holder.held, typed), "");
        Bound<Result, Call, Plain<Next>> bound{call, holder};
        bool fits = Caller<Result, Unfilled...>::attempt(bound, typed + 1, isStrict, result, changes);
        changes[index].second = Reply::of(holder.held, typed);
        return fits;
    }
};

template <class Result, class... Parameters>
int attempt(const exerciser_function *called, const Value *arguments, int isStrict) {
    auto target = reinterpret_cast<Result (*)(Parameters...)>(called->target);
    std::string result;
    Changes changes;
    try {
        if (!Caller<Result, Parameters...>::attempt(target, arguments, isStrict, result, changes)) return 0;
    } catch (const std::exception &thrown) {
        Reply::sayRaised(thrown.what());
        return 1;
    } catch (...) {
        Reply::sayRaised("");
        return 1;
    }
    exerciser_say(result.c_str());
    for (unsigned long index = 0; index < changes.size(); index++) {
        exerciser_say_change(index, changes[index].first.c_str(), changes[index].second.c_str());
    }
    return 1;
}

template <class Result, class... Parameters>
void add(const char *name, const char *signature, Result (*target)(Parameters...)) {
    exerciser_add(name, signature, sizeof...(Parameters), attempt<Result, Parameters...>,
                  reinterpret_cast<void (*)()>(target), nullptr);
}

} // namespace exerciser
