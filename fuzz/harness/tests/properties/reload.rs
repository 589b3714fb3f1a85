//! Statements about RELOAD documents.

use savecheck_fuzz::generate::AnyTree;
use savecheck_fuzz::oracles::files;
use savecheck_fuzz::oracles::reload::{self, Planted, TreeEdits};

properties! {
    cases = 256;

    fn a_file_gives_its_tree_and_that_gives_the_same_file(tree: AnyTree) {
        reload::reload_bytes(&tree.bytes());
    }

    fn a_new_tree_is_written_as_the_engine_would_write_it(tree: AnyTree) {
        reload::is_written_as_the_engine_would(&tree);
    }

    fn a_tree_takes_edits_as_nested_lists_do(edits: TreeEdits) {
        reload::follows_edits(&edits);
    }

    fn one_fault_gets_one_finding_at_its_byte(planted: Planted) {
        reload::reports_the_fault(&planted);
    }

    fn every_string_comes_back_from_its_escapes(tree: AnyTree) {
        for node in tree.root.descendants() {
            files::text_comes_back_from_its_escapes(node.value.as_bytes().unwrap_or(&node.name));
        }
    }
}
