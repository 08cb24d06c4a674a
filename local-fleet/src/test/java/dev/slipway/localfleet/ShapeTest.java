package dev.slipway.localfleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.local.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShapeTest {
  private final AtomicInteger ports = new AtomicInteger(100);

  private static UpRequest members(int count, boolean bare) {
    return new UpRequest(OptionalInt.of(count), bare, List.of());
  }

  private static UpRequest joining(String... contexts) {
    return new UpRequest(OptionalInt.empty(), false, List.of(contexts));
  }

  private Shape first(UpRequest request) {
    return Shape.first(request, ports::incrementAndGet);
  }

  @Test
  void hasThreeMembersUnlessRealClustersAreJoined() {
    assertThat(first(joining()).members())
        .extracting(Shape.Member::name)
        .containsExactly("member1", "member2", "member3");
    assertThat(first(joining("real")).members()).isEmpty();
  }

  @Test
  void whatARequestLeavesUnsaidStays() {
    Shape stored = first(members(2, true));

    assertThat(stored.grownBy(joining(), ports::incrementAndGet)).isEqualTo(stored);
    Shape grown = stored.grownBy(members(3, false), ports::incrementAndGet);
    assertThat(grown.bare()).isTrue();
    assertThat(grown.members()).hasSize(3).containsAll(stored.members());
  }

  @Test
  void refusesToTakeMembersOrTheirNodesAway() {
    Shape stored = first(members(2, false));

    assertThatThrownBy(() -> stored.grownBy(members(1, true), ports::incrementAndGet))
        .isInstanceOfSatisfying(
            Failure.class,
            failure ->
                assertThat(failure.findings())
                    .extracting(Finding::subject)
                    .containsExactly("--members", "--bare"));
  }

  @Test
  void readsWhatVersionOneStored(@TempDir Path home) throws IOException {
    Files.writeString(
        Files.createDirectory(home.resolve("local-fleet")).resolve("fleet.json"),
        """
        {"format": "local-fleet", "version": 1, "data": {
          "binaries": "/opt/bin", "bare": true, "hub": {"etcd": 1, "apiserver": 2}, "gateway": 3,
          "members": [
            {"name": "member1", "ports": {"etcd": 4, "apiserver": 5}, "joinedAt": "https://127.0.0.1:5"},
            {"name": "member2", "ports": {"etcd": 6, "apiserver": 7}}]}}
        """);

    assertThat(new FleetFolder(home).shape())
        .contains(
            new Shape(
                "/opt/bin",
                true,
                new Ports(1, 2),
                3,
                List.of(
                    new Shape.Member("member1", new Ports(4, 5), "https://127.0.0.1:5", "", false),
                    new Shape.Member("member2", new Ports(6, 7), "", "", false))));
  }
}
