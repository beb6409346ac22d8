// A list that runs through its members, and does not keep them alive.
#pragma once

namespace curium::detail {

/// A base for what may be in one list. It leaves that when it is destroyed.
class ListMember {
 public:
  ListMember() = default;
  ~ListMember() { leave_list(); }
  ListMember(const ListMember&) = delete;
  ListMember& operator=(const ListMember&) = delete;

  void leave_list() {
    before_->after_ = after_;
    after_->before_ = before_;
    before_ = after_ = this;
  }

 private:
  template <class T>
  friend class MemberList;

  void move_before(ListMember& other) {
    leave_list();
    before_ = other.before_;
    after_ = &other;
    before_->after_ = other.before_ = this;
  }

  ListMember* before_ = this;
  ListMember* after_ = this;
};

template <class T>
class MemberList {
 public:
  void add(T& member) { member.move_before(end_); }

  /// Visits the members, oldest first. The visitor may destroy any, but not start another visit.
  template <class Visitor>
  void each(Visitor visit) {
    ListMember cursor;
    cursor.move_before(*end_.after_);
    while (cursor.after_ != &end_) {
      ListMember& member = *cursor.after_;
      member.move_before(cursor);
      visit(static_cast<T&>(member));
    }
  }

 private:
  ListMember end_;
};

}  // namespace curium::detail
