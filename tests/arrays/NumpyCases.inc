// Written by numpy_cases.py --seed=1 with NumPy 2.4.6.
using Types = TypeList<bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t, half, float, double, std::complex<float>, std::complex<double>>;
TEST(Numpy, ResultTypes) {
  EXPECT_BINARY_TYPES("abcdefghijklmnaelnbbcdecdeljklmnbblncccdecdelkklmncclnddddeddellllnnddlneeeeeeeellllnneelnfccdefghijklmnfflngdddegghikklmngglnheeeehhhilllnnhhlnilllliiiilllnniilnjjklljklljklmnjjjmkkkllkkllkklmnkkkmllllllllllllnnlllnmmmnnmmnnmmnmnmmmmnnnnnnnnnnnnnnnnnn", (A + B));
  EXPECT_BINARY_TYPES("-bcdefghijklmn-elnbbcdecdeljklmnbblncccdecdelkklmncclnddddeddellllnnddlneeeeeeeellllnneelnfccdefghijklmnfflngdddegghikklmngglnheeeehhhilllnnhhlnilllliiiilllnniilnjjklljklljklmnjjjmkkkllkkllkklmnkkkmllllllllllllnnlllnmmmnnmmnnmmnmnmmmmnnnnnnnnnnnnnnnnnn", (A - B));
  EXPECT_BINARY_TYPES("bbcdefghijkl--bel-bbcdecdeljkl--bbl-cccdecdelkkl--ccl-ddddeddellll--ddl-eeeeeeeellll--eel-fccdefghijkl--ffl-gdddegghikkl--ggl-heeeehhhilll--hhl-illlliiiilll--iil-jjklljklljkl--jjj-kkkllkkllkkl--kkk-llllllllllll--lll-------------------------------------", (A % B));
  EXPECT_BINARY_TYPES("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", (A == B));
  EXPECT_BINARY_TYPES("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", (A != B));
  EXPECT_BINARY_TYPES("abcdefghijklmnaelnbbcdecdeljklmnbblncccdecdelkklmncclnddddeddellllnnddlneeeeeeeellllnneelnfccdefghijklmnfflngdddegghikklmngglnheeeehhhilllnnhhlnilllliiiilllnniilnjjklljklljklmnjjjmkkkllkkllkklmnkkkmllllllllllllnnlllnmmmnnmmnnmmnmnmmmmnnnnnnnnnnnnnnnnnn", (A * B));
  EXPECT_BINARY_TYPES("llllllllljklmnlllnllllllllljklmnlllnlllllllllkklmnlllnllllllllllllnnlllnllllllllllllnnlllnllllllllljklmnlllnlllllllllkklmnlllnllllllllllllnnlllnllllllllllllnnlllnjjklljklljklmnjjjmkkkllkkllkklmnkkkmllllllllllllnnlllnmmmnnmmnnmmnmnmmmmnnnnnnnnnnnnnnnnnn", (A / B));
  EXPECT_BINARY_TYPES("abcdefghi-----ae--bbcdecde------bb--cccdecde------cc--ddddedde------dd--eeeeeeee------ee--fccdefghi-----ff--gdddegghi-----gg--heeeehhhi-----hh--i----iiii-----ii--------------------------------------------------------------------------------------------", (A & B));
  EXPECT_BINARY_TYPES("abcdefghi-----ae--bbcdecde------bb--cccdecde------cc--ddddedde------dd--eeeeeeee------ee--fccdefghi-----ff--gdddegghi-----gg--heeeehhhi-----hh--i----iiii-----ii--------------------------------------------------------------------------------------------", (A | B));
  EXPECT_BINARY_TYPES("abcdefghi-----ae--bbcdecde------bb--cccdecde------cc--ddddedde------dd--eeeeeeee------ee--fccdefghi-----ff--gdddegghi-----gg--heeeehhhi-----hh--i----iiii-----ii--------------------------------------------------------------------------------------------", (A ^ B));
  EXPECT_BINARY_TYPES("bbcdefghi-----be--bbcdecde------bb--cccdecde------cc--ddddedde------dd--eeeeeeee------ee--fccdefghi-----ff--gdddegghi-----gg--heeeehhhi-----hh--i----iiii-----ii--------------------------------------------------------------------------------------------", (A << B));
  EXPECT_BINARY_TYPES("bbcdefghi-----be--bbcdecde------bb--cccdecde------cc--ddddedde------dd--eeeeeeee------ee--fccdefghi-----ff--gdddegghi-----gg--heeeehhhi-----hh--i----iiii-----ii--------------------------------------------------------------------------------------------", (A >> B));
  EXPECT_BINARY_TYPES("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", (A && B));
  EXPECT_BINARY_TYPES("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", (A || B));
  EXPECT_BINARY_TYPES("aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-------------------------------------", (A < B));
  EXPECT_BINARY_TYPES("aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-------------------------------------", (A <= B));
  EXPECT_BINARY_TYPES("aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-------------------------------------", (A > B));
  EXPECT_BINARY_TYPES("aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-aaaaaaaaaaaa--aaa-------------------------------------", (A >= B));
  EXPECT_UNARY_TYPES("-bcdefghijklmn", (-A));
  EXPECT_UNARY_TYPES("abcdefghi-----", (~A));
  EXPECT_UNARY_TYPES("aaaaaaaaaaaaaa", (!A));
  EXPECT_UNARY_TYPES("abcdefghijklkl", kcc::real(A));
  EXPECT_UNARY_TYPES("abcdefghijklkl", kcc::imag(A));
  EXPECT_BINARY_TYPES("abcdefghijklmnaelnbbcdecdeljklmnbblncccdecdelkklmncclnddddeddellllnnddlneeeeeeeellllnneelnfccdefghijklmnfflngdddegghikklmngglnheeeehhhilllnnhhlnilllliiiilllnniilnjjklljklljklmnjjjmkkkllkkllkklmnkkkmllllllllllllnnlllnmmmnnmmnnmmnmnmmmmnnnnnnnnnnnnnnnnnn", kcc::where(true, A, B));
  EXPECT_UNARY_TYPES("bbcdefghijklmn", kcc::conj(A));
  EXPECT_UNARY_TYPES("aaaaaaaaaaaaaa", kcc::isnan(A));
  EXPECT_UNARY_TYPES("aaaaaaaaaaaaaa", kcc::isinf(A));
  EXPECT_UNARY_TYPES("aaaaaaaaaaaaaa", kcc::isfinite(A));
  EXPECT_UNARY_TYPES("aaaaaaaaaaaa--", kcc::signbit(A));
  EXPECT_UNARY_TYPES("abcdefghijkl--", kcc::floor(A));
  EXPECT_UNARY_TYPES("abcdefghijkl--", kcc::ceil(A));
  EXPECT_UNARY_TYPES("abcdefghijkl--", kcc::trunc(A));
  EXPECT_BINARY_TYPES("bbcdefghijkl--bel-bbcdecdeljkl--bbl-cccdecdelkkl--ccl-ddddeddellll--ddl-eeeeeeeellll--eel-fccdefghijkl--ffl-gdddegghikkl--ggl-heeeehhhilll--hhl-illlliiiilll--iil-jjklljklljkl--jjj-kkkllkkllkkl--kkk-llllllllllll--lll-------------------------------------", kcc::fmod(A, B));
  EXPECT_BINARY_TYPES("jjklljklljkl--jll-jjklljklljkl--jjl-kkkllkkllkkl--kkl-llllllllllll--lll-llllllllllll--lll-jjklljklljkl--jjl-kkkllkkllkkl--kkl-llllllllllll--lll-llllllllllll--lll-jjklljklljkl--jjj-kkkllkkllkkl--kkk-llllllllllll--lll-------------------------------------", kcc::copysign(A, B));
  EXPECT_BINARY_TYPES("jjklljklljkl--jll-jjklljklljkl--jjl-kkkllkkllkkl--kkl-llllllllllll--lll-llllllllllll--lll-jjklljklljkl--jjl-kkkllkkllkkl--kkl-llllllllllll--lll-llllllllllll--lll-jjklljklljkl--jjj-kkkllkkllkkl--kkk-llllllllllll--lll-------------------------------------", kcc::nextafter(A, B));
  EXPECT_UNARY_TYPES("jjklljklljkl--", kcc::fabs(A));
  EXPECT_BINARY_TYPES("abcdefghijkl--ael-bbcdecdeljkl--bbl-cccdecdelkkl--ccl-ddddeddellll--ddl-eeeeeeeellll--eel-fccdefghijkl--ffl-gdddegghikkl--ggl-heeeehhhilll--hhl-illlliiiilll--iil-jjklljklljkl--jjj-kkkllkkllkkl--kkk-llllllllllll--lll-------------------------------------", kcc::maximum(A, B));
  EXPECT_BINARY_TYPES("abcdefghijkl--ael-bbcdecdeljkl--bbl-cccdecdelkkl--ccl-ddddeddellll--ddl-eeeeeeeellll--eel-fccdefghijkl--ffl-gdddegghikkl--ggl-heeeehhhilll--hhl-illlliiiilll--iil-jjklljklljkl--jjj-kkkllkkllkkl--kkk-llllllllllll--lll-------------------------------------", kcc::minimum(A, B));
  EXPECT_BINARY_TYPES("abcdefghijkl--ael-bbcdecdeljkl--bbl-cccdecdelkkl--ccl-ddddeddellll--ddl-eeeeeeeellll--eel-fccdefghijkl--ffl-gdddegghikkl--ggl-heeeehhhilll--hhl-illlliiiilll--iil-jjklljklljkl--jjj-kkkllkkllkkl--kkk-llllllllllll--lll-------------------------------------", kcc::fmax(A, B));
  EXPECT_BINARY_TYPES("abcdefghijkl--ael-bbcdecdeljkl--bbl-cccdecdelkkl--ccl-ddddeddellll--ddl-eeeeeeeellll--eel-fccdefghijkl--ffl-gdddegghikkl--ggl-heeeehhhilll--hhl-illlliiiilll--iil-jjklljklljkl--jjj-kkkllkkllkkl--kkk-llllllllllll--lll-------------------------------------", kcc::fmin(A, B));
  EXPECT_UNARY_TYPES("jjklljklljkl--", kcc::rint(A));
  EXPECT_UNARY_TYPES("abcdefghijklkl", kcc::abs(A));
  EXPECT_UNARY_TYPES("jjklljklljklmn", kcc::sqrt(A));
  EXPECT_BINARY_TYPES("bbcdefghijklmnbelnbbcdecdeljklmnbblncccdecdelkklmncclnddddeddellllnnddlneeeeeeeellllnneelnfccdefghijklmnfflngdddegghikklmngglnheeeehhhilllnnhhlnilllliiiilllnniilnjjklljklljklmnjjjmkkkllkkllkklmnkkkmllllllllllllnnlllnmmmnnmmnnmmnmnmmmmnnnnnnnnnnnnnnnnnn", kcc::pow(A, B));
  EXPECT_UNARY_TYPES("jjklljklljklmn", kcc::exp(A));
  EXPECT_UNARY_TYPES("jjklljklljklmn", kcc::log(A));
  EXPECT_UNARY_TYPES("jjklljklljklmn", kcc::sin(A));
  EXPECT_UNARY_TYPES("jjklljklljklmn", kcc::tanh(A));
  EXPECT_BINARY_TYPES("jjklljklljkl--jll-jjklljklljkl--jjl-kkkllkkllkkl--kkl-llllllllllll--lll-llllllllllll--lll-jjklljklljkl--jjl-kkkllkkllkkl--kkl-llllllllllll--lll-llllllllllll--lll-jjklljklljkl--jjj-kkkllkkllkkl--kkk-llllllllllll--lll-------------------------------------", kcc::atan2(A, B));
  EXPECT_BINARY_TYPES("jjklljklljkl--jll-jjklljklljkl--jjl-kkkllkkllkkl--kkl-llllllllllll--lll-llllllllllll--lll-jjklljklljkl--jjl-kkkllkkllkkl--kkl-llllllllllll--lll-llllllllllll--lll-jjklljklljkl--jjj-kkkllkkllkkl--kkk-llllllllllll--lll-------------------------------------", kcc::hypot(A, B));
  EXPECT_EQ(sameKindTable(Types()), "1111111111111101111000011111011110000111110111100001111101111000011111011111111111110111111111111101111111111111011111111111110000000001111100000000011111000000000111110000000000001100000000000011");
}
TEST(Numpy, Expression0) {
  const auto X1_ = input<uint32_t, 1>({4}, "7 3 1 0");
  expectLikeNumpy<double>((0.1 + X1_.slice(0, 3, -1, -1)), {4}, Exact, "0.1 1.1 3.1 7.1"); }
TEST(Numpy, Expression1) {
  const auto X6_ = input<int16_t, 1>({4}, "-6 8 8 8");
  expectLikeNumpy<double>(kcc::sum((1000.0 - X6_), -1), {1}, 3982.0, "3982.0"); }
TEST(Numpy, Expression2) {
  const auto X88_ = input<int32_t, 2>({4, 3}, "-4 -1 -2 2147483647 2 -3 -2147483648 1 4 9 -1 -1");
  expectLikeNumpy<double>((X88_.transpose() % -2.25), {3, 4}, Exact, "-1.75 -1.25 -2.0 -0.0 -1.0 -0.25 -1.25 -1.0 -2.0 -0.75 -0.5 -1.0"); }
TEST(Numpy, Expression3) {
  const auto X7_ = input<int16_t, 3>({4, 3, 2}, "3 9 -8 -8 5 5 2 -3 8 -3 -32768 -7 4 0 -8 -8 0 4 32767 -2 -4 3 -9 6");
  const auto X12_ = input<std::complex<double>, 3>({1, 1, 4}, "2.0 -2.75 -3.0 -1.75 3.25 -0.5 -1.0 1.0");
  expectLikeNumpy<bool>(((X7_.transpose() <= -7) == kcc::imag(X12_)), {2, 3, 4}, Exact, "0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0"); }
TEST(Numpy, Expression4) {
  const auto X0_ = input<int64_t, 2>({3, 4}, "-6 -9 4 -9223372036854775808 -2 -7 1 0 5 8 7 5");
  const auto X1_ = input<int8_t, 4>({1, 4, 3, 4}, "-4 3 5 6 127 2 9 -6 5 4 -128 3 7 -128 -4 -128 8 5 0 -5 127 9 2 -1 5 6 4 5 127 0 -2 1 -4 -2 -9 3 -7 127 3 -2 3 0 -6 0 0 8 -128 -128");
  const auto X2_ = input<bool, 2>({4, 3}, "0 0 1 0 0 1 0 1 1 0 0 0");
  expectLikeNumpy<bool>(((X0_ % X1_.slice(1, 3, -1, -2)) != X2_.transpose().slice(1, 3, -1, -1)), {1, 2, 3, 4}, Exact, "1 1 1 0 1 1 1 0 0 1 1 1 1 1 0 0 1 1 0 0 1 1 0 1"); }
TEST(Numpy, Expression5) {
  const auto X2_ = input<uint16_t, 2>({3, 4}, "2 65535 2 2 7 1 8 6 6 8 6 7");
  const auto X3_ = input<uint16_t, 1>({8}, "2 7 0 3 4 9 7 2");
  expectLikeNumpy<float>((kcc::cast<float>(kcc::floor(X2_)) * X3_.slice(0, 0, 8, 2)), {3, 4}, Exact, "4.0 0.0 8.0 14.0 14.0 0.0 32.0 42.0 12.0 0.0 24.0 49.0"); }
TEST(Numpy, Expression6) {
  const auto X5_ = input<int64_t, 1>({8}, "4 9223372036854775807 -5 5 6 7 -8 0");
  const auto X6_ = input<float, 3>({1, 6, 2}, "1.36 0.0 6.18 -inf 1.64 -6.07 nan 1.66 -inf 7.97 nan -2.29");
  expectLikeNumpy<double>((X5_.slice(0, 0, 8, 2) / kcc::floor(X6_.transpose().slice(1, 0, 6, 2))), {2, 3, 4}, Exact, "4.0 -5.0 6.0 -8.0 4.0 -5.0 6.0 -8.0 -0.0 0.0 -0.0 0.0 inf -inf inf -inf -0.5714285714285714 0.7142857142857143 -0.8571428571428571 1.1428571428571428 0.5714285714285714 -0.7142857142857143 0.8571428571428571 -1.1428571428571428"); }
TEST(Numpy, Expression7) {
  const auto X19_ = input<int64_t, 3>({4, 1, 1}, "9223372036854775807 -5 8 9223372036854775807");
  const auto X20_ = input<uint16_t, 1>({8}, "8 3 6 5 0 8 4 65535");
  const auto X33_ = input<uint8_t, 1>({8}, "3 0 255 7 0 5 7 0");
  const auto X34_ = input<int32_t, 1>({2}, "8 0");
  expectLikeNumpy<int64_t>(((3 | (X19_.transpose() & X20_.transpose().slice(0, 0, 8, 2))) & kcc::ceil((X33_.slice(0, 7, -1, -2) == X34_.slice(0, 1, -1, -2)))), {1, 1, 4}, Exact, "1 0 0 1"); }
TEST(Numpy, Expression8) {
  const auto X0_ = input<uint32_t, 2>({4, 6}, "3 2 7 4 6 2 3 3 8 7 1 4294967295 6 9 3 7 2 5 9 7 3 5 4 8");
  const auto X1_ = input<uint64_t, 4>({2, 2, 1, 1}, "0 8 4 18446744073709551615");
  const auto X4_ = input<int32_t, 4>({4, 2, 3, 1}, "-8 -2 -8 -9 6 5 -2 -6 0 -6 0 -1 0 2147483647 2147483647 9 1 -2147483648 7 7 -9 5 2147483647 -8");
  expectLikeNumpy<uint8_t>(kcc::max(((X0_.transpose().slice(0, 5, -1, -2) > X1_.slice(2, 0, -1, -1)) | (~kcc::cast<uint8_t>(kcc::fmin(X4_.slice(0, 0, 4, 2), true))))), {}, Exact, "255"); }
TEST(Numpy, Expression9) {
  const auto X166_ = input<int32_t, 2>({1, 3}, "7 2147483647 2147483647");
  const auto X188_ = input<half, 2>({3, 4}, "-inf 1.4 -7.13 1.99 8.02 -6.6 0.0 4.1 inf -2.77 2.44 -4.52");
  const auto X191_ = input<uint8_t, 1>({8}, "3 255 8 8 9 4 5 0");
  expectLikeNumpy<int32_t>(((-1 & X166_.transpose()) ^ ((0 != X188_) && (~X191_.slice(0, 0, 8, 2)))), {3, 4}, Exact, "6 6 6 6 2147483646 2147483646 2147483647 2147483646 2147483646 2147483646 2147483646 2147483646"); }
TEST(Numpy, Expression10) {
  const auto X22_ = input<uint32_t, 4>({2, 2, 3, 1}, "1 5 6 4 4294967295 7 8 9 7 7 4 4294967295");
  const auto X23_ = input<int8_t, 1>({4}, "-5 -8 2 2");
  expectLikeNumpy<int64_t>((X22_ << X23_.slice(0, 3, -1, -1)), {2, 2, 3, 4}, Exact, "4 4 0 0 20 20 0 0 24 24 0 0 16 16 0 0 17179869180 17179869180 0 0 28 28 0 0 32 32 0 0 36 36 0 0 28 28 0 0 28 28 0 0 16 16 0 0 17179869180 17179869180 0 0"); }
TEST(Numpy, Expression11) {
  const auto X96_ = input<int32_t, 4>({2, 2, 3, 4}, "0 0 -1 8 2 -3 -2147483648 4 3 -7 -2 -3 -2 -3 -2147483648 -8 2147483647 6 -4 9 2 -7 -2147483648 -3 -3 -2 -9 7 0 4 -8 -2 9 -8 7 3 3 2147483647 -2147483648 7 0 6 1 -9 -8 2 -3 2147483647");
  const auto X97_ = input<int16_t, 3>({2, 3, 4}, "7 -4 4 -32768 -5 3 -3 -4 -1 7 7 -2 4 32767 -8 -2 -1 0 5 -4 -7 4 5 32767");
  const auto X138_ = input<float, 4>({4, 3, 2, 4}, "-1.02 -5.7 -2.03 7.27 -7.09 -3.54 -4.64 2.48 0.92 1.11 3.3 -inf -3.38 nan 0.0 -1.84 8.95 5.76 -5.66 -1.85 -4.0 -0.21 2.58 4.43 -inf -6.92 1.9 -inf 7.39 5.41 -7.35 1.78 -4.34 -4.71 0.16 -4.2 5.61 0.54 nan -7.55 5.38 -3.25 5.65 -0.37 1.96 7.47 -8.22 -1.8 -6.81 8.16 -3.34 2.51 nan -5.09 3.89 0.0 -0.96 inf -0.01 -2.21 0.12 -3.3 -7.68 4.35 0.0 8.44 -5.62 6.5 -8.84 nan 3.32 0.27 -4.99 -8.52 0.05 -3.22 8.71 -2.51 6.14 8.62 6.37 4.89 -7.36 0.61 -2.43 5.03 -0.22 8.02 -4.42 5.11 7.68 -5.14 -8.77 0.9 5.69 -0.17");
  expectLikeNumpy<int8_t>(((X96_.slice(1, 0, 2, 2) < X97_.slice(2, 3, -1, -1)) >> kcc::isnan(kcc::sqrt(X138_.transpose().slice(0, 0, 4, 2)))), {2, 2, 3, 4}, Exact, "0 0 0 0 0 0 0 0 0 1 1 0 0 0 0 0 0 1 1 0 0 1 0 0 0 1 0 0 0 0 0 0 0 1 0 0 0 0 1 0 0 0 0 0 1 0 0 0"); }
TEST(Numpy, Expression12) {
  const auto X5_ = input<uint16_t, 1>({8}, "1 1 7 6 6 8 3 8");
  const auto X6_ = input<uint8_t, 4>({1, 2, 6, 1}, "5 6 9 0 0 1 7 7 0 6 2 7");
  expectLikeNumpy<bool>((-1 && (X5_.transpose().slice(0, 7, -1, -2) >= X6_.slice(2, 0, 6, 2))), {1, 2, 3, 4}, Exact, "1 1 1 0 0 0 0 0 1 1 1 1 1 1 0 0 1 1 1 1 1 1 1 0"); }
TEST(Numpy, Expression13) {
  const auto X20_ = input<float, 2>({3, 4}, "4.56 8.57 8.79 0.43 nan 6.43 -5.2 -0.6 -1.22 -0.08 0.19 7.27");
  const auto X21_ = input<uint8_t, 1>({8}, "0 8 2 6 9 0 9 7");
  expectLikeNumpy<bool>((kcc::cast<uint16_t>(kcc::isfinite(X20_)) || kcc::copysign(X21_.slice(0, 0, 8, 2), -7)), {3, 4}, Exact, "1 1 1 1 0 1 1 1 1 1 1 1"); }
TEST(Numpy, Expression14) {
  const auto X18_ = input<int64_t, 2>({3, 2}, "-2 -9 5 -6 -3 9223372036854775807");
  const auto X19_ = input<int64_t, 2>({2, 4}, "1 -9223372036854775808 9 -9 1 9223372036854775807 9 -6");
  expectLikeNumpy<bool>((kcc::signbit(kcc::rint(X18_.slice(1, 0, 2, 2))) < X19_.slice(0, 0, 2, 2)), {3, 4}, Exact, "0 0 1 0 1 0 1 0 0 0 1 0"); }
TEST(Numpy, Expression15) {
  const auto X0_ = input<uint64_t, 1>({4}, "18446744073709551615 1 0 18446744073709551615");
  const auto X79_ = input<uint8_t, 2>({1, 4}, "1 6 9 8");
  expectLikeNumpy<int64_t>(kcc::inclusive_scan((X0_ <= (~X79_))), {4}, Exact, "0 1 2 2"); }
TEST(Numpy, Expression16) {
  const auto X20_ = input<std::complex<double>, 3>({2, 1, 1}, "2.625 1.625 3.5 2.875");
  const auto X21_ = input<uint8_t, 2>({3, 1}, "2 255 1");
  expectLikeNumpy<bool>((kcc::imag(X20_.slice(2, 0, -1, -1)) > X21_.slice(1, 0, -1, -1)), {2, 3, 1}, Exact, "0 0 1 1 0 1"); }
TEST(Numpy, Expression17) {
  const auto X13_ = input<uint32_t, 1>({4}, "9 4294967295 0 4");
  const auto X14_ = input<int16_t, 2>({3, 4}, "-3 -7 -3 -9 -8 8 -32768 -32768 -6 1 3 4");
  expectLikeNumpy<bool>((kcc::conj(X13_.transpose()) >= X14_), {3, 4}, Exact, "1 1 1 1 1 1 1 1 1 1 0 1"); }
TEST(Numpy, Expression18) {
  const auto X119_ = input<int32_t, 1>({4}, "-6 -2 -9 2");
  expectLikeNumpy<double>((-kcc::rint(X119_)), {4}, Exact, "6.0 2.0 9.0 -2.0"); }
TEST(Numpy, Expression19) {
  const auto X2_ = input<uint16_t, 2>({4, 6}, "6 0 6 6 5 6 6 6 3 6 2 65535 6 8 2 0 7 1 5 0 1 1 5 4");
  expectLikeNumpy<uint16_t>((~kcc::abs(X2_.transpose().slice(0, 0, 6, 2))), {3, 4}, Exact, "65529 65529 65529 65530 65529 65532 65533 65534 65530 65533 65528 65530"); }
TEST(Numpy, Expression20) {
  const auto X0_ = input<float, 4>({2, 2, 3, 1}, "-2.86 -6.23 -1.22 0.0 -1.17 3.19 0.0 -3.94 -8.48 -1.72 -4.0 -8.15");
  expectLikeNumpy<bool>(kcc::max((!X0_.slice(1, 1, -1, -2))), {}, Exact, "1"); }
TEST(Numpy, Expression21) {
  const auto X16_ = input<int64_t, 3>({4, 3, 2}, "-3 -6 9223372036854775807 -5 -9 6 8 9223372036854775807 8 -1 4 -2 9223372036854775807 4 -3 -4 -9 9223372036854775807 -4 -3 7 0 9 -7");
  const auto X17_ = input<uint16_t, 3>({4, 1, 4}, "5 0 5 0 4 0 1 8 8 5 9 3 3 4 2 8");
  const auto X19_ = input<uint8_t, 4>({4, 1, 1, 1}, "5 9 6 255");
  expectLikeNumpy<uint8_t>(kcc::real(((X16_.transpose() != X17_.slice(0, 3, -1, -2)) & kcc::real(X19_.transpose()))), {1, 2, 3, 4}, Exact, "1 1 0 1 1 1 0 1 1 0 0 1 1 1 0 1 1 1 0 1 1 1 0 1"); }
TEST(Numpy, Expression22) {
  const auto X1_ = input<std::complex<float>, 2>({3, 4}, "1.0 -1.125 -2.625 2.5 -2.5 3.75 1.5 0.75 1.125 -1.125 -1.875 2.375 -1.625 3.75 0.875 3.375 -1.25 -1.5 -0.75 1.75 0.375 -1.375 -1.75 -3.625");
  expectLikeNumpy<float>(kcc::imag(X1_), {3, 4}, Exact, "-1.125 2.5 3.75 0.75 -1.125 2.375 3.75 3.375 -1.5 1.75 -1.375 -3.625"); }
TEST(Numpy, Expression23) {
  const auto X63_ = input<std::complex<double>, 2>({3, 4}, "-1.5 3.375 0.5 0.625 0.25 1.125 -2.25 -2.875 -3.0 2.0 -1.75 0.875 0.25 -0.25 -0.5 2.0 0.5 -2.625 0.375 0.5 2.625 1.5 -0.375 -3.125");
  const auto X64_ = input<uint64_t, 3>({2, 1, 1}, "8 7");
  const auto X65_ = input<int16_t, 1>({4}, "-7 5 4 -9");
  expectLikeNumpy<double>(kcc::where(kcc::imag(X63_), X64_, X65_), {2, 3, 4}, Exact, "8.0 8.0 8.0 8.0 8.0 8.0 8.0 8.0 8.0 8.0 8.0 8.0 7.0 7.0 7.0 7.0 7.0 7.0 7.0 7.0 7.0 7.0 7.0 7.0"); }
TEST(Numpy, Expression24) {
  const auto X31_ = input<uint64_t, 1>({4}, "3 7 1 18446744073709551615");
  const auto X38_ = input<bool, 2>({3, 1}, "0 1 1");
  const auto X39_ = input<int8_t, 2>({3, 1}, "1 127 -9");
  expectLikeNumpy<int8_t>(kcc::conj((X31_ != (X38_ ^ X39_))), {3, 4}, Exact, "1 1 0 1 1 1 1 1 1 1 1 1"); }
TEST(Numpy, Expression25) {
  const auto X176_ = input<half, 1>({8}, "nan -6.74 -7.13 6.32 2.09 -2.64 nan nan");
  const auto X177_ = input<half, 2>({4, 3}, "-6.52 7.27 -0.09 0.53 inf 8.59 -6.3 -inf 1.86 7.24 -5.94 -1.87");
  expectLikeNumpy<int64_t>(kcc::sum(kcc::isnan((X176_.slice(0, 0, 8, 2) - X177_.transpose().slice(1, 3, -1, -1))), -2), {4}, Exact, "3 0 0 3"); }
TEST(Numpy, Expression26) {
  const auto X22_ = input<double, 2>({3, 8}, "4.64 0.0 -inf -8.86 nan 4.54 -7.93 -inf -7.71 -3.28 -6.79 8.99 nan -6.9 6.74 1.45 0.51 nan -6.53 7.61 -1.8 -8.16 3.17 -inf");
  const auto X23_ = input<double, 3>({2, 3, 4}, "-8.6 -inf -4.9 7.53 -3.89 0.9 -1.34 nan -2.86 nan -3.95 nan -8.64 nan 2.66 -2.03 -4.06 3.15 8.97 nan 0.0 -8.35 -2.83 -8.12");
  expectLikeNumpy<bool>(kcc::isinf((kcc::cast<int8_t>(kcc::isnan(X22_.slice(1, 7, -1, -2))) / X23_.slice(2, 3, -1, -1))), {2, 3, 4}, Exact, "0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1"); }
TEST(Numpy, Expression27) {
  const auto X5_ = input<half, 3>({2, 6, 4}, "-0.02 8.02 0.31 -1.69 2.91 -8.72 -5.85 -8.49 0.66 -1.47 4.76 -0.65 -6.42 -7.81 5.46 -4.28 2.46 -3.31 -5.15 nan 8.17 -7.48 -3.34 -inf -8.09 8.13 8.65 4.79 0.06 6.47 -5.86 -6.27 0.92 6.15 nan 4.76 1.3 -1.43 6.93 -6.98 -8.71 inf -1.18 4.02 0.0 -5.98 2.1 6.34");
  const auto X6_ = input<uint16_t, 3>({2, 3, 4}, "4 8 9 8 6 5 1 7 3 0 4 65535 0 6 65535 8 7 4 8 5 5 0 65535 0");
  expectLikeNumpy<bool>(kcc::isfinite(kcc::fmod(X5_.slice(1, 5, -1, -2), X6_)), {2, 3, 4}, Exact, "1 1 1 0 1 1 1 1 1 0 1 1 0 1 1 1 1 1 1 1 1 0 1 0"); }
TEST(Numpy, Expression28) {
  const auto X20_ = input<int32_t, 2>({6, 4}, "4 3 5 -6 -8 2147483647 -7 -5 -5 -5 -6 -9 -1 2 2147483647 -6 -2 4 -2 -2147483648 1 -2147483648 -1 -2147483648");
  expectLikeNumpy<bool>(kcc::signbit((~(1 | X20_.slice(0, 0, 6, 2)))), {3, 4}, Exact, "1 1 1 0 0 0 0 0 0 1 0 0"); }
TEST(Numpy, Expression29) {
  const auto X0_ = input<uint8_t, 3>({1, 3, 4}, "0 1 3 0 2 5 4 255 1 7 255 1");
  const auto X1_ = input<float, 2>({4, 2}, "2.96 -0.54 3.82 nan -7.6 nan 1.86 inf");
  expectLikeNumpy<float>(kcc::floor(kcc::maximum(X0_.slice(1, 2, -1, -1), X1_.transpose().slice(0, 1, -1, -2))), {1, 3, 4}, Exact, "1.0 nan nan inf 2.0 nan nan inf 0.0 nan nan inf"); }
TEST(Numpy, Expression30) {
  const auto X24_ = input<int32_t, 1>({8}, "-3 6 -8 -9 -5 9 -4 6");
  const auto X25_ = input<uint8_t, 4>({8, 1, 2, 1}, "6 9 0 5 2 7 5 8 4 3 0 9 1 0 5 3");
  expectLikeNumpy<int32_t>(kcc::ceil((kcc::floor(X24_.slice(0, 7, -1, -2)) | X25_.transpose().slice(3, 0, 8, 2))), {1, 2, 1, 4}, Exact, "6 11 -9 7 15 15 -9 6"); }
TEST(Numpy, Expression31) {
  const auto X8_ = input<int64_t, 2>({3, 4}, "-8 6 -4 9223372036854775807 0 0 -8 1 8 -9 -9223372036854775808 9223372036854775807");
  const auto X9_ = input<half, 4>({1, 2, 3, 4}, "-0.8 -1.86 -6.43 -7.22 0.0 nan 7.54 -inf -0.94 3.23 6.41 1.55 3.39 -2.59 5.32 2.73 -5.21 -2.43 -0.21 0.44 -6.47 -7.1 8.26 nan");
  expectLikeNumpy<bool>(kcc::trunc(kcc::isinf((X8_ % X9_))), {1, 2, 3, 4}, Exact, "0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0"); }
TEST(Numpy, Expression32) {
  const auto X4_ = input<half, 1>({4}, "-5.68 nan -3.28 -0.3");
  const auto X17_ = input<int16_t, 2>({1, 4}, "5 -8 32767 -9");
  const auto X18_ = input<bool, 4>({4, 1, 2, 2}, "1 1 0 1 0 0 1 1 1 0 1 0 1 0 0 0");
  expectLikeNumpy<int16_t>(kcc::fmod(kcc::cast<int8_t>(kcc::isnan(X4_)), kcc::abs(kcc::minimum(X17_, X18_.transpose()))), {2, 2, 1, 4}, Exact, "0 1 0 0 0 1 0 0 0 1 0 0 0 1 0 0"); }
TEST(Numpy, Expression33) {
  const auto X1_ = input<bool, 4>({2, 1, 3, 1}, "0 0 1 0 1 1");
  const auto X2_ = input<int32_t, 4>({4, 3, 2, 1}, "3 -3 -2 -6 -8 7 7 -2147483648 1 -6 5 3 -2147483648 8 -8 8 2147483647 -4 2147483647 8 -2147483648 -6 -8 -3");
  expectLikeNumpy<half>(kcc::copysign(kcc::fabs(X1_.slice(0, 1, -1, -1)), kcc::cast<bool>((~X2_.transpose().slice(1, 1, -1, -1)))), {2, 2, 3, 4}, Exact, "0.0 0.0 0.0 0.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 0.0 0.0 0.0 0.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0 1.0 1.0 1.0 1.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0 1.0 1.0 1.0 1.0"); }
TEST(Numpy, Expression34) {
  const auto X0_ = input<int16_t, 3>({2, 3, 1}, "-32768 -8 4 2 -8 -1");
  const auto X1_ = input<uint8_t, 1>({1}, "255");
  const auto X2_ = input<int8_t, 1>({8}, "-9 -3 127 -128 -3 1 -9 -2");
  expectLikeNumpy<double>(kcc::nextafter(kcc::cast<double>(kcc::sqrt(kcc::nextafter(X0_, X1_))), X2_.transpose().slice(0, 7, -1, -2)), {2, 3, 4}, Exact, "nan nan nan nan nan nan nan nan 1.9999999999999998 1.9999999999999998 1.9999999999999998 1.9999999999999998 1.4142136573791502 1.4142136573791502 1.4142136573791502 1.4142136573791502 nan nan nan nan nan nan nan nan"); }
TEST(Numpy, Expression35) {
  const auto X21_ = input<int16_t, 1>({4}, "-8 8 -8 1");
  expectLikeNumpy<half>(kcc::fabs(kcc::isnan(kcc::sqrt(X21_.transpose().slice(0, 3, -1, -1)))), {4}, Exact, "0.0 1.0 0.0 1.0"); }
TEST(Numpy, Expression36) {
  const auto X0_ = input<uint32_t, 3>({2, 3, 8}, "0 5 4 7 1 0 9 8 1 1 0 7 5 4294967295 6 1 0 0 6 9 4294967295 2 4 5 8 8 4 8 3 3 4 2 6 2 9 5 2 4294967295 2 4 4 6 0 8 9 1 4294967295 8");
  const auto X1_ = input<double, 3>({1, 3, 4}, "7.24 -0.06 0.0 7.29 -inf 7.99 nan -4.3 3.96 8.52 -8.65 0.0");
  const auto X8_ = input<uint8_t, 2>({1, 3}, "4 4 5");
  const auto X9_ = input<int64_t, 3>({1, 1, 4}, "3 -3 -2 0");
  expectLikeNumpy<double>(kcc::maximum(kcc::fmax(X0_.slice(2, 7, -1, -2), X1_.slice(1, 2, -1, -1)), kcc::cast<uint32_t>(kcc::fmax((X8_.transpose() << X9_), true))), {2, 3, 4}, Exact, "32.0 8.52 7.0 5.0 32.0 4294967295.0 7.0 4.0 40.0 2.0 9.0 7.29 32.0 8.52 8.0 8.0 32.0 4294967295.0 5.0 4.0 40.0 1.0 8.0 7.29"); }
TEST(Numpy, Expression37) {
  const auto X29_ = input<float, 4>({2, 2, 3, 8}, "-7.18 0.78 nan -0.46 5.66 8.64 6.77 -2.74 -inf 3.7 inf 7.88 -8.57 -0.92 8.52 4.29 -6.17 -5.55 -4.85 5.39 inf -8.89 -5.79 -0.42 5.81 -7.69 0.0 -2.72 -7.75 1.6 -2.3 -8.78 7.11 -inf nan 6.55 4.74 -5.19 -8.6 -6.52 5.65 8.31 -3.8 -5.59 -1.36 8.94 -2.49 7.71 -4.56 8.9 -2.57 -4.54 -7.77 0.0 6.48 1.83 6.98 -3.68 7.13 -8.78 2.67 -2.91 0.0 4.25 0.0 3.51 -6.13 -4.06 5.81 0.0 1.93 1.97 -inf -2.19 5.18 6.48 6.25 -2.99 0.72 6.68 -3.9 1.91 3.79 0.41 8.34 -2.42 7.88 4.65 3.68 -7.19 -0.41 5.23 3.99 -5.42 -8.99 3.99");
  const auto X32_ = input<uint8_t, 4>({2, 2, 3, 4}, "0 3 3 0 9 8 0 3 8 2 255 7 3 7 1 5 5 0 9 0 3 0 3 6 0 2 255 0 0 6 3 8 1 0 0 2 0 6 7 0 255 0 4 255 7 4 7 1");
  expectLikeNumpy<bool>(kcc::minimum(kcc::isfinite(X29_.slice(3, 7, -1, -2)), (!X32_)), {2, 2, 3, 4}, Exact, "1 0 0 1 0 0 1 0 0 0 0 0 0 0 0 0 0 1 0 0 0 1 0 0 1 0 0 1 1 0 0 0 0 1 1 0 1 0 0 1 0 1 0 0 0 0 0 0"); }
TEST(Numpy, Expression38) {
  const auto X3_ = input<int64_t, 2>({3, 4}, "8 9 -9 -9223372036854775808 -4 9 -9223372036854775808 -9 2 8 5 7");
  const auto X4_ = input<uint16_t, 1>({4}, "2 0 6 3");
  const auto X13_ = input<bool, 4>({4, 6, 2, 2}, "0 1 0 0 1 1 0 0 1 0 0 0 1 1 1 1 0 1 1 0 0 1 0 0 0 0 0 0 0 0 1 0 1 1 0 1 0 0 0 0 1 0 1 1 1 1 0 0 0 0 0 0 0 1 1 0 0 1 0 1 0 0 0 0 0 1 0 0 0 0 1 0 0 0 0 0 0 1 1 0 1 1 1 1 0 0 1 1 0 0 1 1 0 0 0 1");
  const auto X14_ = input<uint32_t, 2>({4, 1}, "0 0 6 2");
  expectLikeNumpy<int64_t>(kcc::fmax(kcc::abs((X3_ | X4_.slice(0, 3, -1, -1))), (X13_.transpose().slice(2, 5, -1, -2) >> X14_.transpose().slice(1, 3, -1, -1))), {2, 2, 3, 4}, Exact, "11 15 9 9223372036854775806 1 15 0 9 3 14 5 7 11 15 9 9223372036854775806 1 15 0 9 3 14 5 7 11 15 9 9223372036854775806 1 15 0 9 3 14 5 7 11 15 9 9223372036854775806 1 15 0 9 3 14 5 7"); }
TEST(Numpy, Expression39) {
  const auto X18_ = input<int8_t, 3>({2, 3, 1}, "2 -9 -9 4 3 0");
  const auto X19_ = input<int8_t, 2>({3, 4}, "5 -128 -1 0 -6 3 2 -3 3 -1 7 -4");
  const auto X24_ = input<float, 1>({8}, "0.0 1.9 -8.55 -5.4 nan -8.66 -1.18 8.21");
  const auto X25_ = input<uint8_t, 1>({4}, "255 8 255 6");
  expectLikeNumpy<double>(kcc::fmin(1000.0, ((X18_.slice(1, 2, -1, -1) != X19_) && kcc::cast<std::complex<double>>((X24_.transpose().slice(0, 7, -1, -2) * X25_)))), {2, 3, 4}, Exact, "1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 0.0 1.0 0.0 1.0 1.0 1.0 1.0 1.0 1.0"); }
TEST(Numpy, Expression40) {
  const auto X5_ = input<double, 1>({4}, "8.59 0.06 -7.5 0.09");
  expectLikeNumpy<half>(kcc::min(kcc::rint(kcc::signbit(X5_))), {}, Exact, "0.0"); }
TEST(Numpy, Expression41) {
  const auto X1_ = input<int8_t, 1>({4}, "-8 127 -7 -5");
  expectLikeNumpy<int8_t>(kcc::abs((0 - X1_)), {4}, Exact, "8 127 7 5"); }
TEST(Numpy, Expression42) {
  const auto X0_ = input<uint8_t, 3>({2, 3, 4}, "1 255 4 5 0 8 4 255 7 255 6 9 7 9 1 9 0 5 4 4 0 8 7 0");
  expectLikeNumpy<half>(kcc::max(kcc::sqrt(X0_)), {}, Exact, "15.97"); }
TEST(Numpy, Expression43) {
  const auto X4_ = input<int16_t, 2>({6, 1}, "1 3 32767 -7 5 0");
  const auto X5_ = input<int64_t, 1>({8}, "-6 9 7 9 7 9223372036854775807 0 0");
  const auto X8_ = input<bool, 1>({1}, "1");
  const auto X9_ = input<int16_t, 2>({3, 8}, "8 -32768 -9 7 -8 -32768 9 -5 -9 2 3 -5 5 3 -1 3 8 -4 1 -6 8 7 9 3");
  expectLikeNumpy<int64_t>(kcc::pow((X4_.slice(0, 0, 6, 2) ^ X5_.slice(0, 0, 8, 2)), kcc::maximum(X8_, X9_.slice(1, 7, -1, -2))), {3, 4}, Exact, "-5 6 279936 1 -35168268418947 35158608576000 32760 1073676289 -1 128 2 5"); }
TEST(Numpy, Expression44) {
  const auto X8_ = input<int32_t, 4>({1, 3, 2, 4}, "2 9 0 7 -2147483648 -2 6 -6 -5 0 1 5 7 -8 1 6 8 -6 -8 2 -5 0 -4 -1");
  const auto X9_ = input<uint64_t, 4>({2, 4, 3, 1}, "6 4 8 2 5 2 7 2 8 3 3 8 6 4 0 6 1 2 2 0 5 0 5 6");
  expectLikeNumpy<half>(kcc::exp((X8_.transpose().slice(0, 0, 4, 2) != X9_.slice(1, 0, 4, 2))), {2, 2, 3, 1}, 0, "2.719 2.719 1.0 2.719 2.719 2.719 2.719 2.719 2.719 2.719 2.719 2.719"); }
TEST(Numpy, Expression45) {
  const auto X9_ = input<double, 2>({3, 4}, "2.61 0.05 8.3 inf 7.86 7.88 1.17 6.17 0.0 -inf 4.26 5.6");
  expectLikeNumpy<half>(kcc::log(kcc::isfinite(X9_)), {3, 4}, 0, "0.0 0.0 0.0 -inf 0.0 0.0 0.0 0.0 0.0 -inf 0.0 0.0"); }
TEST(Numpy, Expression46) {
  const auto X0_ = input<int32_t, 3>({2, 3, 1}, "2147483647 3 -2147483648 -2147483648 -2147483648 4");
  expectLikeNumpy<double>(kcc::sin(X0_), {2, 3, 1}, 0, "-0.7249165551445564 0.1411200080598672 0.9713101757929392 0.9713101757929392 0.9713101757929392 -0.7568024953079282"); }
TEST(Numpy, Expression47) {
  const auto X0_ = input<double, 2>({1, 3}, "4.91 -7.8 7.13");
  expectLikeNumpy<double>(kcc::tanh(X0_.transpose().slice(1, 0, -1, -1)), {3, 1}, 0, "0.9998912987399108 -0.9999996642345503 0.9999987176977472"); }
TEST(Numpy, Expression48) {
  const auto X1_ = input<int16_t, 1>({8}, "4 5 -7 -6 -2 7 -7 -1");
  const auto X2_ = input<uint64_t, 1>({4}, "1 18446744073709551615 0 18446744073709551615");
  expectLikeNumpy<double>(kcc::atan2(kcc::conj(X1_.slice(0, 7, -1, -2)), X2_.transpose()), {4}, 0, "-0.7853981633974483 3.7947076036992655e-19 -1.5707963267948966 2.710505431213761e-19"); }
TEST(Numpy, Expression49) {
  const auto X10_ = input<uint16_t, 4>({2, 1, 3, 4}, "7 8 7 0 3 5 5 9 9 8 5 3 7 5 9 3 9 65535 4 9 0 7 6 2");
  const auto X11_ = input<uint32_t, 1>({1}, "6");
  const auto X17_ = input<int32_t, 2>({4, 3}, "2147483647 6 8 -2147483648 2147483647 3 9 0 0 -6 -4 -2147483648");
  const auto X18_ = input<int32_t, 1>({2}, "-6 -2");
  expectLikeNumpy<double>(kcc::hypot((X10_.slice(2, 2, -1, -1) == X11_), (X17_.transpose() >> X18_.slice(0, 1, -1, -2))), {2, 1, 3, 4}, 0, "0.0 1.0 0.0 1.0 0.0 0.0 0.0 1.0 0.0 0.0 0.0 1.0 0.0 1.0 1.0 1.0 0.0 0.0 0.0 1.0 0.0 0.0 0.0 1.0"); }
