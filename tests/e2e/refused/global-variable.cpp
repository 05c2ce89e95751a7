int readSetting();

float Gain = 2;
const int Setting = readSetting();
thread_local const int PerThread = 1;
extern const int Elsewhere;
const float Constant = 3;
constexpr float *ToGain = &Gain;

[[kernel]] void use(float *P) {
  P[0] = Gain;        // expected-error {{'Gain', a mutable global}}
  P[1] = Setting;     // expected-error {{initialised at run time}}
  P[2] = *&PerThread; // expected-error {{a thread_local variable}}
  P[3] = Elsewhere;   // expected-error {{not defined in this file}}
  P[4] = *ToGain;     // expected-error {{'Gain', a mutable global}}
  static int Calls;   // expected-error {{'Calls', a mutable global}}
  static const int Table[] = {1, 2};
  P[5] = Constant + Table[int(*P)] + sizeof Gain;
}
