// Package client is the account holder's side of the Service Handshake. It takes a case through a company's
// Handfast gate, and checks every offer against the holder's own declaration with the code that the gate uses.
//
// Make a [Client] for one company with [New], start a [Case] with [Client.Open], and ask for an action with
// [Case.Request]. Each [Request] carries the company's [Report] and the client's own [Verdict]. Give the holder its
// ApprovalURL, then call [Case.Wait] until [Request.Final] is true.
//
// Under a mandate the agent can go ahead alone: see [Case.Prove] and [Case.Accept]. [Case.Save] and [Client.Resume]
// carry a case across a restart. For a company with no gate, [CheckOffer] checks what it said in a chat or an email.
//
// The company is not trusted. The client calls only the origin that it was given, follows no redirect,
// and neither accepts an offer that breaks the declaration nor hands on its approval URL.
package client
