// Header-only libraries, as Debian ships them.
#include "tests/e2e/Expectations.h"

#include <eigen3/Eigen/Dense>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace {

Eigen::Matrix3d positiveDefinite(int N) {
  Eigen::Matrix3d A;
  A << 2, 0.1 * N, 1, -1, 3, 0.5, 0.25, 1, N;
  return A * A.transpose() + Eigen::Matrix3d::Identity();
}

TEST(Eigen, Decompositions) {
  expectCloseToHost(
      [](int N) {
        const Eigen::Matrix3d A = positiveDefinite(N);
        const Eigen::Vector3d B(1, N, -2);
        return A.llt().solve(B).sum() + A.partialPivLu().solve(B).norm() +
               A.householderQr().solve(B).x() +
               Eigen::JacobiSVD<Eigen::Matrix3d>(A).singularValues()(2) +
               Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>(A).eigenvalues()(1);
      },
      1e-9, 10);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a kernel takes no references.
[[kernel]] void transform(Eigen::Matrix4f M, std::span<Eigen::Vector4f> Points) {
  for (auto I : kcc::grid(Points.size()))
    Points[I] = M.inverse() * Points[I];
}

TEST(Eigen, MatricesAsParametersAndElements) {
  const Eigen::Matrix4f M =
      Eigen::Affine3f(Eigen::AngleAxisf(0.5F, Eigen::Vector3f::UnitZ())).matrix() * 2;
  const Eigen::Vector4f Point(1, 2, 3, 1);
  std::vector<Eigen::Vector4f> Points(9, M * Point);
  transform(M, Points);
  EXPECT_TRUE(Points[8].isApprox(Point, 1e-5F));
}

TEST(Glm, VectorsMatricesAndQuaternions) {
  expectCloseToHost(
      [](int N) {
        const glm::vec3 Eye(1, 2, N + 3), Up(0, 1, 0);
        const glm::mat4 Camera =
            glm::perspective(1.F, 1.5F, 0.1F, 50.F) * glm::lookAt(Eye, glm::vec3(0), Up);
        const glm::quat Turn =
            glm::slerp(glm::angleAxis(0.3F, Up), glm::angleAxis(2.F, glm::normalize(Eye)), 0.25F);
        return (Camera * glm::vec4(Turn * glm::cross(Eye, Up), 1)).x +
               glm::length(glm::reflect(Eye, Up));
      },
      1e-4);
}

} // namespace
