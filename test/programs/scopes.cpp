// Each way in which a scoped annotation can end.
#include <iosonde/iosonde.hpp>
#include <utility>

int main()
{
    try {
        iosonde::region region(iosonde_register("thrown"));
        iosonde::note first(std::string("kept"));
        iosonde::note second(std::move(first));
        throw 1;
    } catch (int) {
        iosonde::region first(std::string("moved"));
        iosonde::region second(std::move(first));
        second.end();
        second.end();
        iosonde_instant("after");
    }
}
