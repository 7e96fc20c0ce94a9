//! What tells a file's name from other words with a dot in them.

use crate::text::is_listed;

const EXTENSIONS: &str = "astro|bat|c|cc|cfg|cjs|clj|cmake|conf|cpp|cs|csproj|css|csv|dart|ex|exs|go|gradle|graphql|h|hpp|hs|html|ini|java|js|json|jsx|kt|kts|less|lock|lua|md|mdx|mjs|php|prisma|proto|ps1|py|rb|rs|sass|scala|scss|sh|sql|svelte|swift|tf|toml|ts|tsx|txt|vue|xml|yaml|yml|zig";
const PRODUCT_NAMES: &str = "node.js|next.js|vue.js|react.js|nuxt.js|three.js|chart.js|d3.js|express.js";

/// Whether the extension makes a bare name a file, where `user.name` or `v1.2` is not one.
pub fn is_known_extension(extension: &str) -> bool {
    is_listed(EXTENSIONS, extension)
}

/// Whether the name is that of a product which only looks like a file.
pub fn is_product_name(name: &str) -> bool {
    PRODUCT_NAMES
        .split('|')
        .any(|product| product.eq_ignore_ascii_case(name))
}
