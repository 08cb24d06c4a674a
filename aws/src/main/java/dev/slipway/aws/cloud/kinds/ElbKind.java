package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.spec.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.Tag;

/** What balancers and target groups have in common: tags, which are read apart. */
public abstract class ElbKind<S extends Record> extends Kind<S> {
  private static final int TAGGED_AT_ONCE = 20;

  ElbKind(String word, Set<String> fixed, Trait... traits) {
    super(word, fixed, traits);
  }

  @Override
  public final void tag(Account account, Found<S> found, Map<String, String> tags) {
    account.aws().elb().addTags(it -> it.resourceArns(found.id()).tags(listed(tags)));
  }

  @Override
  public final void untag(Account account, Found<S> found, Set<String> keys) {
    account.aws().elb().removeTags(it -> it.resourceArns(found.id()).tagKeys(keys));
  }

  /** Of the listed, those that have one of our names, or else that the controllers made. */
  final <T> List<Found<S>> among(
      Survey survey,
      Stream<T> listed,
      Function<T, String> name,
      Function<T, String> arn,
      BiFunction<T, Map<String, String>, Found<S>> details) {
    Names names = survey.names();
    List<String> ours =
        List.of(names.apiBalancer(), names.apiTargetGroup(), names.bastionBalancer());
    boolean theirs = is(Trait.MADE_BY_CLUSTER);
    List<T> candidates =
        listed
            .filter(
                it ->
                    ours.contains(name.apply(it)) != theirs && survey.asksFor(key(name.apply(it))))
            .toList();
    Map<String, Map<String, String>> tags =
        tagsOf(survey.aws(), candidates.stream().map(arn).toList());
    Function<T, Map<String, String>> tagsOf = it -> tags.getOrDefault(arn.apply(it), Map.of());
    return Survey.each(
        candidates.stream()
            .filter(it -> tags.containsKey(arn.apply(it)))
            .filter(it -> !theirs || survey.mark().isServices(tagsOf.apply(it)))
            .toList(),
        it -> details.apply(it, tagsOf.apply(it)));
  }

  static List<Tag> listed(Map<String, String> tags) {
    return Tags.write(tags, (key, value) -> Tag.builder().key(key).value(value).build());
  }

  private static Map<String, Map<String, String>> tagsOf(Aws aws, List<String> arns) {
    Map<String, Map<String, String>> tags = new HashMap<>();
    Survey.each(
            arns.stream().gather(Gatherers.windowFixed(TAGGED_AT_ONCE)).toList(),
            batch ->
                Survey.together(
                    batch,
                    some -> aws.elb().describeTags(it -> it.resourceArns(some)).tagDescriptions()))
        .forEach(
            batch ->
                batch.forEach(
                    it -> tags.put(it.resourceArn(), Tags.read(it.tags(), Tag::key, Tag::value))));
    return tags;
  }
}
