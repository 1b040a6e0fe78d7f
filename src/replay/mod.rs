//! Values in little space: waypoints, from which the spine makes any stretch again.
//!
//! | Word | Meaning |
//! |---|---|
//! | Opening | The first values, which are stored. They reach past twice the last rare heap |
//! | Waypoint | The ranks of the last few heaps before some heap. They decide all later ones |
//! | Trail | An opening and its waypoints (`trail`) |
//! | Course | A trail as far as it is audited, with its totals and its period (`course`) |

pub(crate) mod course;
pub(crate) mod repeat;
pub(crate) mod store;
pub(crate) mod trail;
pub(crate) mod tuning;
