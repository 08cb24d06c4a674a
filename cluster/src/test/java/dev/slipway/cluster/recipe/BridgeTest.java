package dev.slipway.cluster.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The bridge plugin's decisions, with a stand-in for {@code ip} that prints what it is asked to
 * change.
 */
class BridgeTest {
  @TempDir Path folder;

  @Test
  void configuresItsOwnRangesAndRoutesTheOthersInBothFamilies() throws Exception {
    String changes =
        follow(
            "",
            "ADDED node1 | \"192.0.2.11\"",
            "MODIFIED node1 10.233.64.0/24 fd00:1::/64 | \"192.0.2.11\"",
            "ADDED node2 10.233.65.0/24 fd00:1:0:1::/64 | \"2001:db8::12\" \"192.0.2.12\"");

    assertThat(changes.lines())
        .containsExactlyInAnyOrder(
            "route replace 10.233.65.0/24 via 192.0.2.12 proto 83",
            "route replace fd00:1:0:1::/64 via 2001:db8::12 proto 83");
    assertThat(Files.readString(folder.resolve("cni")))
        .contains("[[{\"subnet\": \"10.233.64.0/24\"}], [{\"subnet\": \"fd00:1::/64\"}]]");
  }

  @Test
  void restoresRoutesWithoutAnApiServer() throws Exception {
    remember();

    assertThat(bridge("", "recall", "set_routes"))
        .isEqualTo("route replace 10.233.65.0/24 via 192.0.2.12 proto 83\n");
  }

  @Test
  void aHeartbeatOrAnEmptyWatchChangesNothing() throws Exception {
    remember();

    assertThat(follow("", "MODIFIED node2 10.233.65.0/24 | \"192.0.2.12\"")).isEmpty();
    assertThat(follow("10.233.65.0/24 via 192.0.2.12 dev eth0")).isEmpty();
  }

  @Test
  void aDeletedNodeLosesItsRoute() throws Exception {
    remember();

    assertThat(follow("10.233.65.0/24 via 192.0.2.12 dev eth0", "DELETED node2 10.233.65.0/24 |"))
        .isEqualTo("-4 route delete 10.233.65.0/24 proto 83\n");
  }

  @Test
  void aNodeIsForgottenOnlyWhenTheApiSaysThatItIsGone() throws Exception {
    remember();
    String ask = "recall; declare -A unseen=([node2]=1); forget_departed; echo \"${!nodes[*]}\"";

    assertThat(bridge("", "api() { return 1; }", ask)).isEqualTo("node2\n");
    assertThat(bridge("", "api() { echo node/node22; }", ask)).isEqualTo("\n");
  }

  @Test
  void valuesFromTheApiAreData() throws Exception {
    String changes =
        follow(
            "",
            "ADDED a[$(touch${IFS}ran)] 10.233.66.0/24 | \"192.0.2.13\"",
            "ADDED lan 192.0.2.0/24 10.0.0.0/8 0.0.0.0/0 fd00:2::/64 | \"192.0.2.14\" \"2001:db8::14\"",
            "ADDED range 10.233.67.0/a[$(touch${IFS}ran)] | \"192.0.2.15\"",
            "ADDED address 10.233.68.0/24 | \"$(touch ran) 192.0.2.16\" \"*\"");

    assertThat(changes).isEmpty();
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  /** Also the sample of the first version of this file. */
  private void remember() throws IOException {
    Files.writeString(
        folder.resolve("memory"), "version 1\nnode2 10.233.65.0/24 | \"192.0.2.12\"\n");
  }

  private String follow(String routes, String... events) throws Exception {
    Files.write(folder.resolve("events"), List.of(events));
    return bridge(routes, "repair_in_time() { :; }", "recall", "follow <events");
  }

  private String bridge(String routes, String... commands) throws Exception {
    Files.write(folder.resolve("routes"), routes.lines().toList());
    return new Bash(folder)
        .output(
            "set +e", // as in its unit
            Sh.resource("bridge.sh"),
            "pod_ranges=(10.233.64.0/18 fd00:1::/48) cni_config=$PWD/cni memory=$PWD/memory",
            "ip() { case $* in '-4 route show'*) cat routes ;; *show*) ;; *) echo \"$*\" ;; esac; }",
            Sh.lines(commands));
  }
}
