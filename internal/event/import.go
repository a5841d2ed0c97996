package event

// Offered records that imported guidance became a proposal, so that importing again does not bring it back. It has no payload.
const Offered Type = "import.offered"
