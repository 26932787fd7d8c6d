package web

func (s *Site) operatorPages() {}
func (s *Site) retailerPages() {}
