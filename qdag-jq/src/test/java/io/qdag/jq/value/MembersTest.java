package io.qdag.jq.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.value.Json;
import java.util.LinkedHashMap;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class MembersTest {
    @Test
    void behavesAsALinkedHashMapWhetherNarrowOrWide() {
        var random = new Random(1);
        for (int round = 0; round < 200; round++) {
            var members = new Members(random.nextInt(20));
            var expected = new LinkedHashMap<String, JsonNode>();
            int keys = 1 + random.nextInt(30);
            for (int step = 0; step < 80; step++) {
                String key = "k" + random.nextInt(keys);
                JsonNode value = Json.number(step);
                switch (random.nextInt(5)) {
                    case 0 -> assertThat(members.remove(key)).isSameAs(expected.remove(key));
                    case 1 -> assertThat(members.get(key)).isSameAs(expected.get(key));
                    default -> assertThat(members.put(key, value)).isSameAs(expected.put(key, value));
                }
            }
            assertThat(members)
                    .containsExactlyEntriesOf(expected)
                    .isEqualTo(expected)
                    .hasSameHashCodeAs(expected);
        }
    }
}
