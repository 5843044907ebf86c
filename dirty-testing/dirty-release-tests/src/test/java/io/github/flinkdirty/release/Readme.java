package io.github.flinkdirty.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;

/** The code blocks of a README. */
record Readme(String text) {

    /** The one block that holds these words. */
    String block(String words) {
        List<String> blocks =
                Pattern.compile("(?s)```\\w+\n(.*?)```")
                        .matcher(text)
                        .results()
                        .map(block -> block.group(1))
                        .filter(block -> block.contains(words))
                        .toList();
        assertThat(blocks).as("blocks of the README with '%s'", words).hasSize(1);
        return blocks.get(0);
    }
}
