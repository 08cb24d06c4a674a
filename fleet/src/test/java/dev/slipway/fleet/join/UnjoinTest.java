package dev.slipway.fleet.join;

import static dev.slipway.fleet.join.JoinFixture.admin;
import static dev.slipway.fleet.join.JoinFixture.soon;
import static dev.slipway.fleet.join.JoinTest.made;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.health.Membership;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.TcpRelay;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UnjoinTest {
  private final JoinFixture fleet = new JoinFixture();
  private final KubeClient hub = fleet.hub;
  private final KubeClient member = admin(fleet.first);
  private final Members members = new Members(hub);
  private final Membership membership = new Membership(hub, members, _ -> 0);

  @BeforeEach
  void startTheControllers() throws InterruptedException {
    members.start();
    membership.start();
  }

  @AfterEach
  void clearUp() {
    membership.close();
    members.close();
    fleet.close();
  }

  /** A controller manager that is slow to start leaves a join with a requested token instead. */
  static String joinWithTokenSecret(JoinFixture fleet, KubeClient managed) {
    String name = fleet.newName();
    soon()
        .until(
            () -> {
              HubSecret.delete(fleet.hub, name);
              fleet.join(name, managed);
              return made(managed, name).size() == 4;
            });
    return name;
  }

  private List<Finding> unjoin(String name, Optional<KubeClient> asUser) {
    Unjoin.Departure departure = new Unjoin(hub, asUser).begin(name, false);
    soon().until(departure::gone);
    assertThat(fleet.find(name)).isEmpty();
    List<Finding> warnings = departure.finish();
    assertThat(made(hub, name)).isEmpty();
    return warnings;
  }

  @Test
  void removesTheCredentialAsTheUserAndIsSafeToRepeat() {
    String name = fleet.join(member);
    assertThat(unjoin(name, Optional.of(member))).isEmpty();
    assertThat(made(member, name)).isEmpty();
    assertThat(unjoin(name, Optional.of(member))).isEmpty();
    assertThat(unjoin(name, Optional.empty())).isEmpty();
  }

  @Test
  void theCredentialRemovesItselfAndTheNameCanJoinAgainAtOnce() {
    KubeClient managed = admin(fleet.managed);
    String name = joinWithTokenSecret(fleet, managed);
    assertThat(unjoin(name, Optional.empty())).isEmpty();
    soon().until(() -> made(managed, name).isEmpty());

    fleet.join(name, managed);
    unjoin(name, Optional.empty());
    fleet.join(name, managed);
    soon().until(() -> fleet.cluster(name).ready());
  }

  @Test
  void onABareMemberItGivesUpItsRightsAndNamesTheRest() {
    String name = fleet.join(member);
    List<Finding> warnings = unjoin(name, Optional.empty());
    assertThat(warnings).map(Finding::code).containsExactly("member-credential-left");
    List<String> left = made(member, name);
    assertThat(left).hasSize(2).noneMatch(object -> object.startsWith("ClusterRoleBinding"));
    assertThat(warnings.getFirst().evidence())
        .hasSize(2)
        .allMatch(part -> left.stream().anyMatch(object -> object.startsWith(part)));

    fleet.join(name, member);
    assertThat(made(member, name)).hasSize(3).doesNotContainAnyElementsOf(left);
  }

  @Test
  void aDeadMemberLeavesWithAWarning() {
    try (TcpRelay relay = new TcpRelay(fleet.first)) {
      KubeClient relayed = admin(fleet.first, relay.url());
      String name = fleet.join(relayed);
      relay.cut();
      List<Finding> warnings = unjoin(name, Optional.of(relayed));
      assertThat(warnings).map(Finding::severity).containsExactly(Severity.WARNING);
      assertThat(warnings.getFirst().evidence())
          .contains("ServiceAccount karmada-cluster/karmada-" + name);

      assertThat(unjoin(name, Optional.of(member))).isEmpty();
      assertThat(made(member, name)).isEmpty();
    }
  }

  @Test
  void anAccountThatNoJoinMadeIsUsedAndLeft() {
    String name = fleet.newName();
    Key account = new Key(Marks.CLUSTER_NAMESPACE, "karmada-" + name);
    member.applyIfAbsent(
        Resource.NAMESPACES, Resource.NAMESPACES.blank(Key.of(account.namespace())));
    KubeObject theirs =
        member.create(Resource.SERVICE_ACCOUNTS, Resource.SERVICE_ACCOUNTS.blank(account));
    fleet.join(name, member);
    unjoin(name, Optional.of(member));
    assertThat(member.get(Resource.SERVICE_ACCOUNTS, account)).contains(theirs);
  }

  @Test
  void theKubeconfigOfAnotherClusterStopsItBeforeAnyChange() {
    String name = fleet.join(member);
    assertThatThrownBy(() -> unjoin(name, Optional.of(admin(fleet.second))))
        .isInstanceOfSatisfying(
            Failure.class,
            e -> assertThat(e.findings()).map(Finding::code).containsExactly("member-mismatch"));
    assertThat(fleet.cluster(name).object().terminating()).isFalse();
  }

  @Test
  void theLastCommandDecidesWhetherWorkloadsAreDeleted() {
    membership.close();
    String name = fleet.join(member);
    for (boolean deleteWorkloads : List.of(true, false)) {
      assertThat(new Unjoin(hub, Optional.empty()).begin(name, deleteWorkloads).gone()).isFalse();
      assertThat(fleet.cluster(name).object().annotation(Marks.DELETE_WORKLOADS))
          .isEqualTo(String.valueOf(deleteWorkloads));
    }
  }
}
