// Scoped annotations for C++11 and later. The functions of iosonde.h serve for the rest.
#ifndef IOSONDE_IOSONDE_HPP
#define IOSONDE_IOSONDE_HPP

#include <string>

#include "iosonde.h"

namespace iosonde
{

// Lasts until end() or the end of its scope, in the thread that made it.
class region
{
  public:
    explicit region(const char *name) noexcept : id_(iosonde_begin(name))
    {
    }
    explicit region(const std::string &name) noexcept : region(name.c_str())
    {
    }
    explicit region(iosonde_id id) noexcept : id_(id)
    {
        iosonde_begin_id(id);
    }
    region(region &&other) noexcept : id_(other.id_), is_open_(other.is_open_)
    {
        other.is_open_ = false;
    }
    ~region()
    {
        end();
    }

    void end() noexcept
    {
        if (is_open_)
            iosonde_end_id(id_);
        is_open_ = false;
    }

  private:
    iosonde_id id_;
    bool is_open_ = true;
};

// A note that lasts as a region does. Its end may give it another text.
class note
{
  public:
    explicit note(const char *text) noexcept
    {
        iosonde_note_begin(text);
    }
    explicit note(const std::string &text) noexcept : note(text.c_str())
    {
    }
    note(note &&other) noexcept : is_open_(other.is_open_)
    {
        other.is_open_ = false;
    }
    ~note()
    {
        end();
    }

    void end(const std::string &text) noexcept
    {
        end(text.c_str());
    }
    void end(const char *text = nullptr) noexcept
    {
        if (is_open_)
            iosonde_note_end(text);
        is_open_ = false;
    }

  private:
    bool is_open_ = true;
};

} // namespace iosonde

#endif
