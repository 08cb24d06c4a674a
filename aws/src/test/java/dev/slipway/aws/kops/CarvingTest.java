package dev.slipway.aws.kops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.spec.Subnet;
import dev.slipway.cluster.spec.Cidr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CarvingTest {
  private static final Cidr VPC = Cidr.parse("172.20.0.0/16").orElseThrow();

  @Test
  void givesTheRangesThatKopsGives() {
    assertThat(ranges(subnets(1, 0))).containsExactly("172.20.0.0/16");
    assertThat(ranges(subnets(3, 0)))
        .containsExactly("172.20.0.0/18", "172.20.64.0/18", "172.20.128.0/18");
    assertThat(ranges(subnets(3, 3)))
        .containsExactly(
            "172.20.64.0/18",
            "172.20.128.0/18",
            "172.20.192.0/18",
            "172.20.0.0/21",
            "172.20.8.0/21",
            "172.20.16.0/21");
  }

  @Test
  void leavesWithoutARangeWhatDoesNotFit() {
    assertThat(ranges(subnets(8, 1))).containsOnlyOnce("");
  }

  @Property(seed = "3", tries = 300)
  void carvedRangesAreInsideApartAndBlindToOrder(
      @ForAll @IntRange(min = 1, max = 7) int large,
      @ForAll @IntRange(max = 7) int small,
      @ForAll long seed) {
    Random random = new Random(seed);
    List<Subnet> subnets = subnets(large, small);
    subnets.add(
        subnet("given", "z", Subnet.Type.PUBLIC, "172.20." + random.nextInt(256) + ".0/24"));
    List<Subnet> carved = Carving.of(VPC, subnets);
    List<Cidr> ranges =
        carved.stream().flatMap(subnet -> Cidr.parse(subnet.cidr()).stream()).toList();

    assertThat(carved).contains(subnets.getLast());
    assertThat(ranges)
        .allMatch(VPC::contains)
        .allMatch(range -> ranges.stream().filter(range::overlaps).count() == 1);
    assertThat(Carving.of(VPC, carved).stream().filter(subnet -> !subnet.cidr().isEmpty()))
        .containsAll(carved.stream().filter(subnet -> !subnet.cidr().isEmpty()).toList());
    Collections.shuffle(subnets, random);
    assertThat(Carving.of(VPC, subnets)).containsExactlyInAnyOrderElementsOf(carved);
  }

  private static List<String> ranges(List<Subnet> subnets) {
    return Carving.of(VPC, subnets).stream().map(Subnet::cidr).toList();
  }

  private static List<Subnet> subnets(int large, int small) {
    List<Subnet> subnets = new ArrayList<>();
    IntStream.range(0, large)
        .forEach(i -> subnets.add(subnet("p" + i, "" + i, Subnet.Type.PRIVATE, "")));
    IntStream.range(0, small)
        .forEach(i -> subnets.add(subnet("u" + i, "" + i, Subnet.Type.UTILITY, "")));
    return subnets;
  }

  private static Subnet subnet(String name, String zone, Subnet.Type type, String cidr) {
    return new Subnet(name, zone, type, cidr, "", "", List.of());
  }
}
