// Reaches a member that a compiler does not make public.
#pragma once

// An explicit instantiation may name a private member:
//     struct tag : hidden_member<tag, int Class::*> {};
//     template struct reveal<tag, &Class::member>;
// Then `object.*tag::pointer` is the member.
template <typename Tag, typename Pointer> struct hidden_member {
    static inline Pointer pointer;

private:
    hidden_member() = default;
    friend Tag;
};

template <typename Tag, auto Member> struct reveal {
    static inline const bool done = (Tag::pointer = Member) != nullptr;
};
