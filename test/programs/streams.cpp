// C++ streams open with fopen and move bytes through the descriptor; cout may do either.
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

int main(int count, char **)
{
    std::ios::sync_with_stdio(count == 1);
    {
        std::ofstream text("text");
        for (int i = 0; i < 20000; i++)
            text << i << ' ' << i * 0.5 << '\n';
    }
    std::ofstream("text", std::ios::app) << "end" << std::endl;
    std::ifstream text("text");
    for (std::string line; std::getline(text, line);)
        std::cout << line << '\n';

    std::vector<char> block(100000, 'x');
    std::fstream binary("binary", std::ios::in | std::ios::out | std::ios::trunc);
    binary.write(block.data(), 100000);
    binary.seekg(500).read(block.data(), 70000);

    long sum = 0;
    for (long number; std::cin >> number;)
        sum += number;
    std::cout << sum << '\n';
    return !binary;
}
